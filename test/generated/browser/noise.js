// Requests that a healthy page makes beside its writes. Many of them fail, and none of that matters.

const POLL_MS = 700;

const ask = (address, options) =>
  fetch(address, options)
    .then((response) => response.text())
    .catch(() => {});

export function sendTelemetry({ telemetry, thirdParty, id }) {
  const post = (address, body) => ask(`${address}?task=${id}`, { method: 'POST', body });
  if (telemetry === 'beacon') navigator.sendBeacon(`/api/usage?task=${id}`, '{"seen":"editor"}');
  if (telemetry === 'OTLP') void post('/v1/traces', '{"resourceSpans":[]}');
  if (telemetry === 'Sentry') void post('/api/42/envelope/', '{}\n{"type":"session"}\n{"status":"ok"}');
  if (telemetry === 'third party') void post(`${thirdParty}/api/visits`, '{"seen":"editor"}');
}

export function startNoise(plan) {
  const poll = () => ask(`/api/unread?task=${plan.id}`);
  const pollForEver = () => poll().then(() => setTimeout(pollForEver, POLL_MS));
  if (plan.poll === 'interval') setInterval(poll, POLL_MS);
  if (plan.poll === 'timer after each answer') void pollForEver();
  if (plan.visitor === 'anonymous') void ask(`/api/me?task=${plan.id}`);
  sendTelemetry(plan);
}

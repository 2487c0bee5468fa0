import { sendAll } from './send.js';

const next = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

function submit(plan, { value }, target) {
  const action = `${plan.path}?task=${plan.id}`;
  const form = Object.assign(document.createElement('form'), { method: 'post', action, target });
  for (const [name, text] of Object.entries({ name: 'note', value })) {
    form.append(Object.assign(document.createElement('input'), { type: 'hidden', name, value: text }));
  }
  document.body.appendChild(form).requestSubmit();
}

/** Gives the function that sends the writes, whose promise is kept once they have ended in any way. */
export async function openTransport(plan) {
  if (plan.transport === 'form') {
    // It is the next page that says "Saved".
    return (content) => new Promise(() => submit(plan, content, '_self'));
  }
  if (plan.transport === 'form to a hidden frame') {
    return (content) => {
      submit(plan, content, 'sink');
      return next(document.querySelector('[name=sink]'), 'load');
    };
  }
  if (plan.transport === 'web worker') {
    const worker = new Worker('/browser/web-worker.js', { type: 'module' });
    return (content) => {
      worker.postMessage({ plan, content });
      return next(worker, 'message');
    };
  }
  if (plan.transport.startsWith('service worker') && !navigator.serviceWorker.controller) {
    const script = `/browser/service-worker.js${plan.transport === 'service worker' ? '' : '?hide'}`;
    await Promise.all([
      next(navigator.serviceWorker, 'controllerchange'),
      navigator.serviceWorker.register(script, { scope: '/' }),
    ]).catch((error) => {
      // The full browser, unlike the headless shell, allows none in another site's frame. The page then does without.
      if (error.name !== 'NotSupportedError') throw error;
    });
  }
  return (content) => sendAll(plan, content);
}

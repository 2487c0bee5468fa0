// Sends an action's writes by script, from the page or from a web worker.

let calls = 0;
let token = 'stale';

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function encode(plan, name, { value, file }) {
  if (plan.body === 'FormData') {
    const form = new FormData();
    form.set('name', name);
    form.set('value', value);
    if (file) form.set('file', file);
    return form;
  }
  const query = `mutation ${name}($value: String!) { ${name}(value: $value) { id } }`;
  return JSON.stringify(
    {
      JSON: { name, value },
      GraphQL: { operationName: name, query, variables: { value } },
      'JSON-RPC': { jsonrpc: '2.0', id: ++calls, method: name, params: { value } },
    }[plan.body],
  );
}

function byXhr(address, { method, headers, body, signal }) {
  return new Promise((resolve) => {
    const xhr = new XMLHttpRequest();
    xhr.open(method, address);
    for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
    signal.onabort = () => xhr.abort();
    xhr.onloadend = () => resolve(xhr.status);
    xhr.send(body);
  });
}

async function byFetch(address, options) {
  try {
    const response = await fetch(address, options);
    // Many pages never read the answer to a write.
    if (options.method !== 'DELETE' && !options.keepalive) await response.text();
    return response.status;
  } catch {
    return 0;
  }
}

/** Gives the status, or 0 if no answer came. */
async function attempt(plan, { name, path }, content) {
  const controller = new AbortController();
  const timer = plan.patienceMs && name === 'note' && setTimeout(() => controller.abort(), plan.patienceMs);
  const status = await (plan.transport === 'XHR' ? byXhr : byFetch)(`${plan.api}${path}?task=${plan.id}`, {
    method: plan.method,
    headers: {
      ...(plan.body !== 'FormData' && { 'content-type': 'application/json' }),
      ...((plan.api || plan.recovery === 'refreshed token') && { authorization: `Bearer ${token}` }),
    },
    body: encode(plan, name, content),
    keepalive: plan.transport === 'keepalive fetch',
    signal: controller.signal,
  });
  clearTimeout(timer);
  return status;
}

async function sendOne(plan, operation, content) {
  const status = await attempt(plan, operation, content);
  if (plan.recovery === 'none' || status < 400) return;
  if (plan.recovery === 'retry') await pause(plan.retryMs);
  else ({ token } = await (await fetch(`/auth/refresh?task=${plan.id}`, { method: 'POST' })).json());
  await attempt(plan, operation, content);
}

/** GraphQL and JSON-RPC read by POST too, so only the body tells this from the write. */
function readBack({ api, path, id, body }) {
  const call = {
    GraphQL: { operationName: 'list', query: 'query list { notes { id } }' },
    'JSON-RPC': { jsonrpc: '2.0', id: ++calls, method: 'list' },
  }[body];
  return byFetch(`${api}${path}?task=${id}`, {
    method: call ? 'POST' : 'GET',
    headers: {
      ...(call && { 'content-type': 'application/json' }),
      ...(api && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(call),
  });
}

/** Ends in the same way whether or not the writes were kept. */
export async function sendAll(plan, content) {
  if (plan.order === 'together')
    await Promise.all(plan.operations.map((each) => sendOne(plan, each, content)));
  else for (const operation of plan.operations) await sendOne(plan, operation, content);
  if (plan.afterwards === 'a read') await readBack(plan);
}

// How the server answers a write that it keeps, and one that it loses.
import { editor, receipt } from './pages.js';

const REASON = 'The ledger is closed';

export function sendJson(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function sendHtml(response, status, html) {
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(html);
}

/** A form's answer is the same page whatever its status, so its words give nothing away. */
function answer(response, status, body, { task, origins }) {
  if (task.body !== 'form fields') return sendJson(response, status, body);
  sendHtml(response, status, task.transport === 'form' ? editor(task, origins, true) : receipt(task));
}

export function acknowledge(response, exchange) {
  const { task, write } = exchange;
  if (task.taken === '204') return response.writeHead(204).end();
  if (task.taken === '303') {
    const location = `${task.transport === 'form' ? '/editor/sent' : '/receipt'}?task=${task.id}`;
    return response.writeHead(303, { location }).end();
  }
  const body = {
    GraphQL: { data: { [write.name]: { id: 7 } } },
    'JSON-RPC': { jsonrpc: '2.0', id: write.id, result: { id: 7 } },
    // These have the keys of an error in a 200, and report none.
    JSON: { ok: true, errors: [], record: { id: 7, success: false } },
    FormData: { success: true, error: null },
  }[task.body];
  answer(response, Number(task.taken), body, exchange);
}

export function refuse(response, loss, exchange) {
  const { task, write } = exchange;
  switch (loss) {
    case 'never answered':
    case 'aborted':
      return;
    case 'reset':
      return response.socket.resetAndDestroy();
    case 'sign-in redirect': {
      // After a 302, only a POST is followed by a GET.
      const location = `${task.signInPath}?next=%2Feditor&task=${task.id}`;
      return response.writeHead(task.method === 'POST' ? 302 : 303, { location }).end();
    }
    case 'GraphQL errors':
      return sendJson(response, 200, { data: null, errors: [{ message: REASON, path: [write.name] }] });
    case 'JSON-RPC error':
      return sendJson(response, 200, {
        jsonrpc: '2.0',
        id: write.id,
        error: { code: -32000, message: REASON },
      });
    case 'success: false':
      return sendJson(response, 200, { success: false, message: REASON });
    case 'ok: false':
      return sendJson(response, 200, { ok: false, error: REASON });
    default:
      return answer(response, Number(loss), { message: REASON }, exchange);
  }
}

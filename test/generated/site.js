import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { acknowledge, refuse, sendHtml, sendJson } from './answers.js';
import { archive, editor, panel, receipt, signIn, workspace } from './pages.js';

const FOLDER = new URL('./browser/', import.meta.url);
const SCRIPTS = new Map(
  readdirSync(FOLDER).map((name) => [`/browser/${name}`, readFileSync(new URL(name, FOLDER))]),
);

const PAGES = {
  '/editor': editor,
  '/editor/sent': (task, origins) => editor(task, origins, true),
  '/workspace': workspace,
  '/panel': panel,
  '/archive': archive,
  '/receipt': receipt,
};

/** Requests beside the write. Both sites of a pair answer them alike. */
const SIDE_ANSWERS = {
  '/api/draft': [200, { revision: 3 }],
  '/api/validate': [200, { valid: true }],
  '/api/pins': [201, { id: 2 }],
  '/api/unread': [200, { unread: 0 }],
  '/auth/refresh': [200, { token: 'fresh' }],
  '/api/me': [401, { message: 'Not signed in' }],
  '/api/usage': [500, { message: 'The collector is down' }],
  '/v1/traces': [429, { message: 'Too many spans' }],
  '/api/42/envelope/': [429, { detail: 'Over quota' }],
  '/api/visits': [503, { message: 'The collector is down' }],
};

/** One site for all tasks, which it tells apart by `?task=`. Its records are the truth about what was kept. */
export async function startSite() {
  const records = new Map();
  const servers = [0, 1].map(() =>
    createServer({ keepAliveTimeout: 120_000 }, handle).listen(0, '127.0.0.1'),
  );
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const [port, otherPort] = servers.map((server) => server.address().port);
  const origins = {
    own: `http://127.0.0.1:${port}`,
    otherPort: `http://127.0.0.1:${otherPort}`,
    otherSite: `http://localhost:${otherPort}`,
  };

  async function handle(request, response) {
    const { pathname, searchParams } = new URL(request.url, origins.own);
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-methods', '*');
    response.setHeader('access-control-allow-headers', 'authorization, content-type');
    if (request.method === 'OPTIONS' || pathname === '/favicon.ico') return response.writeHead(204).end();
    if (SCRIPTS.has(pathname)) {
      const headers = { 'content-type': 'text/javascript', 'service-worker-allowed': '/' };
      return response.writeHead(200, headers).end(SCRIPTS.get(pathname));
    }

    const bytes = await buffer(request).catch(() => undefined);
    if (!bytes) return;
    const record = records.get(searchParams.get('task'));
    if (!record) return response.writeHead(404).end();
    const { task } = record;
    if (pathname in SIDE_ANSWERS) return sendJson(response, ...SIDE_ANSWERS[pathname]);
    if (task.operations.some(({ path }) => path === pathname)) {
      if (request.method === 'GET') return sendJson(response, 200, { notes: [] });
      const write = await readWrite(task, bytes, request.headers['content-type']);
      if (write.name === 'list') return acknowledge(response, { task, origins, write });
      return decide(record, response, { task, origins, write });
    }
    const page = pathname === task.signInPath ? signIn : PAGES[pathname];
    return page ? sendHtml(response, 200, page(task, origins)) : response.writeHead(404).end();
  }

  return {
    origins,
    /** Gives the task's record, which fills as it runs: the writes `received`, and those `stored`. */
    add(task) {
      records.set(task.id, { task, received: [], stored: [] });
      return records.get(task.id);
    },
    close: () =>
      Promise.all(servers.map((server) => new Promise((done) => server.close(done).closeAllConnections()))),
  };
}

async function readWrite(task, bytes, type) {
  const body = new Response(bytes, { headers: { 'content-type': type } });
  if (!type.includes('json')) return Object.fromEntries(await body.formData());
  const json = await body.json();
  if (task.body === 'GraphQL') return { name: json.operationName, ...json.variables };
  if (task.body === 'JSON-RPC') return { name: json.method, id: json.id, ...json.params };
  return json;
}

async function decide({ received, stored }, response, exchange) {
  const { task, write } = exchange;
  const isFirstTry = !received.some(({ name }) => name === write.name);
  received.push(write);
  if (write.name === 'note') {
    if (task.recovery !== 'none' && isFirstTry) return refuse(response, task.firstRefusal, exchange);
    if (task.answerMs) await delay(task.answerMs, undefined, { ref: false });
    // Like many real servers, it rolls back a request whose caller has hung up.
    if (response.destroyed) return;
    if (task.lost) return refuse(response, task.loss, exchange);
  }
  stored.push(write);
  acknowledge(response, exchange);
}

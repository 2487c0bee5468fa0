import { beforeAll, expect, test } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';

// Each page reports what it finds of an earlier row, and then leaves all that it can for the next.
const PAGE = `<!doctype html><script src="/cached.js"></script><pre id="found" aria-busy="true"></pre><script type="module">
const row = new URLSearchParams(location.search).get('row');
const files = await navigator.storage.getDirectory();
const traces = {
  cookie: document.cookie,
  local: localStorage.length,
  session: sessionStorage.length,
  name: window.name,
  history: history.length > 2,
  databases: (await indexedDB.databases()).length,
  caches: (await caches.keys()).length,
  files: (await Array.fromAsync(files.keys())).length,
  workers: (await navigator.serviceWorker.getRegistrations()).length,
  script: scriptRow !== row,
  fetched: (await (await fetch('/cached.js?fetched')).text()) !== \`scriptRow = '\${row}'\`,
};
const leave = () => (document.cookie = 'left=1', localStorage.left = sessionStorage.left = window.name = row);
leave();
setInterval(leave, 5);
addEventListener('pagehide', () => (leave(), navigator.sendBeacon('/cookie')));
await new Promise((opened) => (indexedDB.open('left').onsuccess = opened));
await (await caches.open('left')).put('/left', new Response('1'));
await files.getFileHandle('left', { create: true });
await fetch('/cookie').then((response) => response.text());
EXTRA
found.textContent = Object.keys(traces).filter((name) => traces[name]).join() || 'nothing';
found.ariaBusy = null;
</script>`;

const KINDS = {
  plain: '',
  worker: `await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready;`,
  deferred: `fetchLater('/cookie');`,
  framed: `const frame = document.body.appendChild(document.createElement('iframe'));
    frame.src = OTHER;
    traces.frame = (await new Promise((heard) => (onmessage = heard))).data;`,
};

let results: Awaited<ReturnType<typeof taskrun>>['results'];
const visits = [];

beforeAll(async () => {
  const other = await serve({
    '/': `<script>parent.postMessage(sessionStorage.length + localStorage.length, '*'); sessionStorage.a = localStorage.a = 1</script>`,
  });
  let row = '';
  const script = (body) => (_request, response) => {
    response
      .writeHead(200, { 'content-type': 'text/javascript', 'cache-control': 'max-age=600' })
      .end(body());
  };
  const { url } = await serve({
    '/cached.js': script(() => `scriptRow = '${row}'`),
    '/worker.js': script(() => ''),
    '/cookie': (_request, response) =>
      void response.writeHead(200, { 'set-cookie': 'sent=1; HttpOnly' }).end('1'),
    '*': ({ url: path, headers, socket }) => {
      const [, kind, number] = /(\w+)\?row=(\d)/.exec(path);
      row = number;
      socket.firstRow ??= number;
      visits.push({ kind, cookie: headers.cookie, socket: socket.firstRow });
      return PAGE.replace('EXTRA', KINDS[kind].replace('OTHER', `'${other.url}/'`));
    },
  });
  const specs = Object.keys(KINDS).map((kind) => [
    `${kind}.yaml`,
    `rows: [{ n: 1 }, { n: 2 }, { n: 3 }]
url: ${url}/${kind}?row=\${row.n}
extract: { found: "#found" }
accept: { field: found, minLength: 1 }`,
  ]);
  ({ results } = await taskrun(['.', '--workers', '1'], { cwd: project(Object.fromEntries(specs)) }));
});

test.each(Object.keys(KINDS))('a row finds nothing of the row before it: %s', (kind) => {
  const own = results.filter(({ spec }) => spec === `${kind}.yaml`);
  expect(own.map(({ data, error }) => error?.message ?? data.found)).toEqual([
    'nothing',
    'nothing',
    'nothing',
  ]);
  expect(visits.filter((visit) => visit.kind === kind && visit.cookie)).toEqual([]);
});

// Contexts share no connection, so the server can tell a page that was reused.
test('only a page that can be wiped serves the next row', () => {
  const contextsOf = (kind) =>
    new Set(visits.filter((each) => each.kind === kind).map(({ socket }) => socket)).size;
  expect(contextsOf('plain')).toBeLessThan(3);
  expect(['worker', 'deferred', 'framed'].map(contextsOf)).toEqual([3, 3, 3]);
});

// Each task reports what it finds, signs in as itself, and leaves for a second page.
const FORM = `<!doctype html>
<form method="post" action="/sign-in"><label>Name <input name="name"></label><button>Sign in</button></form>
<p id="found"></p><script>
const traces = [document.cookie, localStorage.name, sessionStorage.name, window.name, document.forms[0].name.value];
found.textContent = traces.filter(Boolean).join() || 'nothing';
onsubmit = () => void (localStorage.name = sessionStorage.name = window.name = document.forms[0].name.value);
EXTRA
</script>`;

test.each([
  ['nothing more', '', true],
  ['a beacon as it leaves', `onpagehide = () => navigator.sendBeacon('/late');`, false],
  [
    'a beacon that is answered late',
    `addEventListener('submit', () => navigator.sendBeacon('/late'));`,
    false,
  ],
])('specs that type and click share nothing, when a page sends %s', async (_name, extra, isReused) => {
  const [cookies, sockets, late] = [[], new Set(), []];
  const { url } = await serve({
    '/': ({ socket }) => {
      sockets.add(socket);
      // Two pages take turns, so this one may be the page of the task before last. That task is answered only now.
      for (const response of late.splice(0, late.length - 1))
        response.writeHead(204, { 'set-cookie': 'late=1' }).end();
      return FORM.replace('EXTRA', extra);
    },
    '/late': (_request, response) => void late.push(response),
    '/sign-in': ({ headers }, response) => {
      cookies.push(headers.cookie);
      response
        .writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'user=1' })
        .end('<h1>Welcome</h1>');
    },
  });
  const names = ['ann', 'bob', 'cat', 'dan'];
  const spec = (name) => `url: ${url}/
steps:
  - extract: { found: "#found" }
  - { fill: Name, with: ${name} }
  - click: Sign in
accept: { see: Welcome }`;
  const cwd = project(Object.fromEntries(names.map((name) => [`${name}.yaml`, spec(name)])));
  const run = await taskrun(['.', '--workers', '1'], { cwd });
  expect(run.results.map(({ data, error }) => error?.message ?? data.found)).toEqual(
    names.map(() => 'nothing'),
  );
  expect(cookies).toEqual(names.map(() => undefined));
  if (isReused) expect(sockets.size).toBeLessThan(names.length);
});

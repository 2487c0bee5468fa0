// The page is drawn, but not all of its data has come.
import { after, endsWith, extracts, scenarios } from '../support/scenarios.js';
import { answer, button, inTurn, json, list, neverAnswers, redirect, SIGN_IN, table } from './pages.js';
import { pairs } from './pairs.js';

const pair = pairs({ patience: '3s' });
const scenario = scenarios();

const ROWS = 'extract: { rows: { from: { css: li }, all: true } }\naccept: { field: rows, minCount: 1 }';
const NO_OVERDUE = 'accept: { notSee: Overdue }';
const load = (path) =>
  `fetch('${path}').then((answer) => answer.json()).then((rows) => document.querySelector('ul').innerHTML += rows.map((row) => '<li>' + row).join(''))`;
const loading = (...paths) => `${list('Tea')}<script>${paths.map(load).join(';')}</script>`;

for (const [name, broken] of Object.entries({
  'HTTP 500': answer(500, ''),
  'HTTP 429': answer(429, ''),
  'inside an HTTP 200': json(200, { success: false }),
  'failed on the network': (request) => void request.socket.destroy(),
})) {
  const site = (second) => ({
    page: loading('/a', '/b'),
    routes: { '/a': json(200, ['Pot']), '/b': second },
  });
  pair(`rows come in two requests, and one is lost (${name})`, {
    spec: ROWS,
    done: site(json(200, ['Cup'])),
    looksDone: site(broken),
    code: 'HTTP_ERROR',
    message: new RegExp(`^GET /b .*${name}`),
  });
}

const totals = (route) => ({
  page: `<select aria-label="Month" onchange="fetch('/total').then(async (a) => a.ok && (total.textContent = await a.text()))">
    <option>May<option>June</select><p id="total">10</p><input aria-label="Note">`,
  routes: { '/total': route },
});
const TOTAL = `steps: [{ select: Month, with: June }, { fill: Note, with: x }, { wait: { element: "#total" } }]
extract: { total: "#total" }
accept: { field: total, minLength: 1 }`;

pair("an earlier step's request failed, and last month's total stays", {
  spec: TOTAL,
  done: totals('20'),
  looksDone: totals(answer(500, '')),
  code: 'HTTP_ERROR',
  message: 'GET /total',
});

pair("an earlier step's request is still open", {
  spec: TOTAL,
  done: totals('20'),
  looksDone: totals(neverAnswers),
  code: 'NOT_SETTLED',
  message: 'ignoreRequests: [GET /total]',
});

scenario(
  'a slow answer is waited for',
  { ...totals(after(8000, '20')), spec: TOTAL },
  extracts({ total: '20' }),
);

const streaming = (end) => ({
  page: button(
    'Ask',
    `for await (const part of (await fetch('/ask', { method: 'POST' })).body) out.textContent += new TextDecoder().decode(part)`,
  ),
  routes: {
    '/ask': (_request, response) => void response.write('Green tea', () => setTimeout(end, 200, response)),
  },
});

pair('an answer whose connection breaks half-way', {
  spec: 'steps: [{ click: Ask }]\nextract: { out: "#out" }\naccept: { field: out }',
  done: streaming((response) => response.end(' is steamed')),
  looksDone: streaming((response) => response.destroy()),
  code: 'HTTP_ERROR',
  message: 'POST /ask broke off',
});

pair("the page's own script failed", {
  spec: ROWS,
  done: { page: `${list('Tea')}<script src="/app.js"></script>`, routes: { '/app.js': '' } },
  looksDone: {
    page: `${list('Tea')}<script src="/app.js"></script>`,
    routes: { '/app.js': answer(503, '') },
  },
  code: 'HTTP_ERROR',
  message: 'GET /app.js',
});

pair('absence, in a list that was refused with 401', {
  spec: NO_OVERDUE,
  done: { page: loading('/a'), routes: { '/a': answer(404, '') } },
  looksDone: { page: loading('/a'), routes: { '/a': answer(401, '') } },
  code: 'CHECK_FAILED',
  message: 'GET /a was refused with HTTP 401',
});

pair('absence, on a sign-in page that the task was sent to', {
  spec: NO_OVERDUE,
  done: { page: `${list('Tea')}<input type="password" aria-label="Key">` },
  looksDone: { page: redirect('/door'), routes: { '/door': SIGN_IN } },
  code: 'CHECK_FAILED',
  message: 'a sign-in page',
});

scenario('absence holds on a sign-in page that the spec speaks of', {
  page: redirect('/login'),
  routes: { '/login': SIGN_IN },
  spec: 'accept: [{ see: Sign in }, { notSee: Overdue }]',
});

scenario("a visitor's 401 does not stop a read", {
  page: loading('/me'),
  routes: { '/me': answer(401, '') },
  spec: ROWS,
});

scenario(
  'a read that succeeds on its second try is read',
  {
    page: `${list('Tea')}<script>${load('/a')}.catch(() => setTimeout(() => ${load('/a')}, 2500))</script>`,
    routes: { '/a': inTurn(answer(503, ''), json(200, ['Pot'])) },
    spec: ROWS,
  },
  extracts({ rows: ['Tea', 'Pot'] }),
);

scenario("an earlier route's failure is not held against one that got its own data", {
  page: `${button('Next', `history.pushState(null, '', '/next'); ${load('/b')}`)}${loading('/a')}`,
  routes: { '/a': answer(500, ''), '/b': json(200, ['Cup']) },
  spec: `steps: [{ click: Next }]\n${ROWS}`,
});

scenario('an event source that has had no news does not keep a page from being read', {
  page: `${list('Tea')}<script>new EventSource('/news')</script>`,
  routes: { '/news': neverAnswers },
  spec: ROWS,
});

scenario('polls that overlap do not keep a page from being read', {
  page: `${list('Tea')}<script>setInterval(() => { fetch('/unread?_=' + Date.now()); fetch('/here', { method: 'POST' }) }, 200)</script>`,
  routes: { '*': after(500, '') },
  spec: ROWS,
});

scenario(
  'a check that fails leads with the read that was refused',
  {
    page: loading('/a'),
    routes: { '/a': json(500, { error: 'No database' }) },
    spec: 'accept: { see: Pot }\nlimits: { step: 2s }',
  },
  endsWith('CHECK_FAILED', /^GET \/a was refused with HTTP 500: "No database"\.\nsee Pot/),
);

const overSocket = (script, onMessage) => ({
  page: `${button('Filter', 'socket.send("filter")')}<ul><li>Old</ul><script>
    const socket = new WebSocket('ws://' + location.host + '/live');
    socket.onmessage = ({ data }) => data === 'pong' || (document.querySelector('ul').innerHTML = '<li>' + data);
    socket.onopen = () => { ${script} }</script>`,
  onSocket: (socket) => socket.on('message', (data) => onMessage(String(data), socket)),
});
const answersIn = (ms, text) => (data, socket) =>
  data === 'ping' ? socket.send('pong') : setTimeout(() => socket.send(text), ms);

for (const ms of [400, 4500]) {
  scenario(
    `a filter that a socket answers after ${ms} ms, between heartbeats`,
    {
      ...overSocket(`setInterval(() => socket.send('ping'), 300)`, answersIn(ms, 'New')),
      spec: `steps: [{ click: Filter }]\n${ROWS}`,
    },
    extracts({ rows: ['New'] }),
  );
}

pair('absence of a row that a socket is about to bring', {
  spec: `steps: [reload]\n${NO_OVERDUE}`,
  done: overSocket(`socket.send('rows')`, answersIn(1200, 'Paid')),
  looksDone: overSocket(`socket.send('rows')`, answersIn(1200, 'Overdue')),
  code: 'CHECK_FAILED',
});

scenario(
  'an answer that pauses is waited for while an icon says that it is running',
  {
    ...overSocket('', (_data, socket) => {
      socket.send('<i role="img" aria-label="Running...">*</i>');
      setTimeout(() => socket.send('New'), 4500);
    }),
    spec: `steps: [{ click: Filter }]\n${ROWS}`,
  },
  extracts({ rows: ['New'] }),
);

pair('a filter that the socket never answers', {
  spec: `steps: [{ click: Filter }]\n${ROWS}`,
  done: overSocket('', answersIn(0, 'New')),
  looksDone: overSocket('', neverAnswers),
  code: 'NOT_SETTLED',
  message: 'ignoreRequests: [/live]',
});

for (const [name, page] of Object.entries({
  'a cell that says "Processing…"': table(['1', 'Processing…', '10']),
  'a card that says "Uploading..."':
    '<div class="card"><b>a.pdf</b><i>Uploading...</i></div><div class="card"><b>b.pdf</b><i>Done</i></div>',
  '"450 service calls"': '<h1>Usage</h1><p>450 service calls</p>',
  'a row about an error': list('Server error on checkout', 'Slow search'),
}))
  scenario(`${name} is content`, { page, spec: `extract: { whole: { css: body } }\n${NO_OVERDUE}` });

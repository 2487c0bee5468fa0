// The page says "Saved", whatever the site made of the write.
import { expect } from 'vitest';
import { after, endsWith, passed, scenarios } from '../support/scenarios.js';
import { answer, button, inTurn, json, neverAnswers, redirect, SIGN_IN } from './pages.js';
import { pairs } from './pairs.js';

const pair = pairs();
const scenario = scenarios();

const SAVE = `
  steps: [{ click: Save }]
  accept: { see: Saved }`;
const post = (path = '/api/notes', body = '{}') =>
  `fetch('${path}', { method: 'POST', body: ${JSON.stringify(body)} })`;
const hopeful = (script = post()) => button('Save', `out.textContent = 'Saved'; ${script}`);
const closed = json(422, { message: 'Ledger is closed' });
const writesTo = (site) => site.requests.filter(({ method }) => method !== 'GET');

function refusal(
  name,
  route,
  message,
  { page = hopeful(), spec = SAVE, path = '/api/notes', code = 'HTTP_ERROR' } = {},
) {
  const site = (handler) => ({ page, routes: { [path]: handler, '/login': SIGN_IN, '*': '<h1>Saved</h1>' } });
  pair(name, { spec, done: site(json(200, { ok: true })), looksDone: site(route), code, message });
}

for (const status of [401, 403, 413])
  refusal(`HTTP ${status}`, answer(status, ''), `POST /api/notes was refused with HTTP ${status}.`);
refusal(
  'a refusal with words',
  closed,
  /^POST \/api\/notes was refused with HTTP 422: "Ledger is closed"\.\n.*status: 422\n/,
);
refusal('a page that has "again" in it', answer(500, ''), 'HTTP 500', {
  page: `${hopeful()}Insured against theft`,
});
refusal('an address that has "logs" in it', answer(500, ''), 'POST /api/time-logs', {
  page: hopeful(post('/api/time-logs')),
  path: '/api/time-logs',
});
refusal('after another write that was taken', answer(500, ''), 'POST /api/notes', {
  page: hopeful(`await ${post('/api/validate')}; ${post()}`),
});
refusal('a late refusal, after a wait that held', after(4000, '', 500), 'HTTP 500', {
  spec: 'steps: [{ click: Save }, { wait: { see: Saved } }, { expect: { see: Saved } }]',
});
refusal(
  'GraphQL errors in a 200',
  json(200, { data: null, errors: [{ message: 'No right' }] }),
  'inside an HTTP 200: "No right"',
);
refusal(
  'an error in a 200, with the page leaving at once',
  json(200, { success: false }),
  'inside an HTTP 200',
  {
    page: hopeful(`await ${post()}; location = '/done'`),
  },
);
refusal('an error in a 200 that answers a form', json(200, { success: false }), 'inside an HTTP 200', {
  page: '<form method="post" action="/api/notes"><button>Save</button></form>',
  spec: 'steps: [{ click: Save }]\naccept: { notSee: Draft }',
});
refusal('a redirect to the sign-in page', redirect('/login'), 'to the sign-in page /login');
refusal('a dropped connection', (request) => void request.socket.destroy(), 'The site may have it', {
  code: 'UNREACHABLE',
});
refusal('an autosave', closed, 'HTTP 422', {
  page: `<input aria-label="Note" oninput="clearTimeout(window.t); t = setTimeout(() => ${post().replaceAll('"', "'")}, 2500)">Saved`,
  spec: 'steps: [{ fill: Note, with: Tea }]\naccept: { see: Saved }',
});
refusal('an autosave on a loop that the page began by itself', closed, 'HTTP 422', {
  page: `<input aria-label="Note" id="note">Saved<script>setInterval(() => note.value && ${post()}, 20000)</script>`,
  spec: 'steps: [{ fill: Note, with: Tea }]\naccept: { see: Saved }',
});
refusal('a write that the page sends as it loads', answer(500, ''), 'HTTP 500', {
  page: `Confirmed<script>${post()}</script>`,
  spec: 'accept: { see: Confirmed }',
});

const PUT_OFF = {
  'an Undo toast': `setTimeout(() => ${post()}, 25000)`,
  'a countdown': `let left = 8; const id = setInterval(() => { if (--left === 0) { clearInterval(id); ${post()} } }, 1000)`,
  'a timer that asks the clock': `const end = Date.now() + 9000; const look = () => Date.now() < end ? setTimeout(look, 500) : ${post()}; look()`,
  "a toast's progress bar": `out.animate({ opacity: [1, 0.9] }, 20000).onfinish = () => ${post()}`,
};
for (const [name, script] of Object.entries(PUT_OFF))
  refusal(`behind ${name}`, closed, 'HTTP 422', { page: hopeful(script) });

scenario(
  'slow writes do not use up the time of one that is put off behind them',
  {
    page: hopeful(
      `const later = (path) => new Promise((go) => setTimeout(go, 12000)).then(() => fetch(path, { method: 'POST' }));
      await later('/a'); await later('/b'); await later('/c'); await later('/api/notes')`,
    ),
    routes: { '/api/notes': closed, '*': after(2500, '') },
    spec: `${SAVE}\n  limits: { step: 5s }`,
  },
  endsWith('HTTP_ERROR', 'POST /api/notes'),
);

for (const leave of ['goto: "/#/invoices"', 'reload', 'click: Invoices']) {
  scenario(
    `${leave} first lets a write that was put off go, and then loads the page`,
    {
      page: `<a href="/?invoices">Invoices</a>${hopeful(PUT_OFF['an Undo toast'])}`,
      routes: { '/api/notes': '' },
      spec: `steps: [{ click: Save }, ${leave.includes(':') ? `{ ${leave} }` : leave}]\naccept: { notSee: Saved }`,
    },
    (result, site) => {
      passed(result);
      expect(site.requests.map(({ method, path }) => `${method} ${path}`)).toEqual([
        'GET /',
        'POST /api/notes',
        'GET /',
      ]);
    },
  );
}

scenario(
  'a write that is undone is not sent',
  {
    page: `<button onclick="t = setTimeout(() => fetch('/api/notes', { method: 'DELETE' }), 30000)">Delete</button>
      <button onclick="clearTimeout(t)">Undo</button>`,
    spec: 'steps: [{ click: Delete }, { click: Undo }]\naccept: { see: Undo }',
  },
  (result, site) => {
    passed(result);
    expect(writesTo(site)).toEqual([]);
  },
);

scenario(
  'a late refusal fails the step that caused it, and a later optional step does not excuse it',
  {
    page: hopeful(),
    routes: { '/api/notes': after(4500, '', 500) },
    spec: 'steps:\n  - click: Save\n  - { wait: { see: Never }, optional: true, timeout: 5s }\naccept: { see: Saved }',
  },
  (result) => {
    endsWith('HTTP_ERROR', /^POST \/api\/notes/)(result);
    expect(result.error.source).toContain('click: Save');
    expect(result.steps[1]).toMatchObject({ status: 'failed', requests: [{ method: 'POST', status: 500 }] });
  },
);

scenario(
  'a write that is never answered is named, with the line for a long poll',
  {
    page: hopeful(),
    routes: { '/api/notes': neverAnswers },
    spec: 'steps: [{ click: Save, expect: { see: Saved } }, reload]\nlimits: { step: 3s }',
  },
  endsWith('NOT_SETTLED', 'ignoreRequests: [POST /api/notes]'),
);

scenario(
  'so is a form that is never answered',
  {
    page: '<form method="post" action="/api/notes"><button>Save</button></form>',
    routes: { '/api/notes': neverAnswers },
    spec: `${SAVE}\n  limits: { step: 3s }`,
  },
  endsWith('UNREACHABLE', /POST http:.*\/api\/notes did not answer/),
);

scenario('an ignored request is neither waited for nor judged', {
  page: hopeful(`${post('/bus/7/poll')}; ${post('/api/presence')}`),
  routes: { '/bus/7/poll': neverAnswers, '/api/presence': answer(500, '') },
  spec: 'ignoreRequests: [/bus/*, POST /api/presence]\nsteps: [{ click: Save }]\naccept: [{ see: Saved }, { notSee: Error }]',
});

scenario('a refreshed token makes the refusal good', {
  page: hopeful(`if (!(await ${post()}).ok) { await ${post('/refresh')}; ${post()} }`),
  routes: { '/api/notes': inTurn(answer(401, ''), answer(200, '')), '/refresh': '' },
  spec: SAVE,
});

scenario('so does a retry some seconds later', {
  page: hopeful(`if (!(await ${post()}).ok) setTimeout(() => ${post()}, 4000)`),
  routes: { '/api/notes': inTurn(answer(503, ''), answer(200, '')) },
  spec: SAVE,
});

scenario('collectors, beacons, a GraphQL query and the 401 of a visitor fail nothing', {
  page: `${hopeful(`${post('/v1/traces')}; ${post('/api/4/envelope/')}; navigator.sendBeacon('/usage');
    ${post('/graphql', '{"query":"{ me { id } }"}')}`)}<script>${post('/session')}</script>`,
  routes: { '/session': answer(401, ''), '*': answer(429, '') },
  spec: SAVE,
});

scenario('what a page sends as it is left is a beacon', {
  page: hopeful(`addEventListener('beforeunload', () => void ${post('/goodbye')})`),
  routes: { '/goodbye': neverAnswers },
  spec: 'steps: [{ click: Save }, reload]\naccept: { see: Orders }',
});

scenario('signing out leads to the sign-in page by design', {
  page: '<form method="post" action="/logout"><button>Leave</button></form>',
  routes: { '/logout': redirect('/login'), '/login': SIGN_IN },
  spec: 'steps: [{ click: Leave }]\naccept: { see: Sign in }',
});

const declaring = (status) => `steps: [{ click: Save, status: ${status} }]\naccept: { see: Saved }`;
const answering = (route, page = hopeful()) => ({ page, routes: { '/api/notes': route } });
const FORM = '<form method="post" action="/api/notes"><button>Save</button></form>';

pair('"status" wants that very status', {
  spec: declaring(422),
  done: answering(closed),
  looksDone: answering(answer(200, '')),
  code: 'HTTP_ERROR',
  message: 'asks for HTTP 422, but POST /api/notes was answered with HTTP 200',
});

pair('"status: refused" takes an error in a 200, and wants a request', {
  spec: declaring('refused'),
  done: answering(json(200, { ok: false })),
  looksDone: answering(closed, hopeful('')),
  code: 'HTTP_ERROR',
  message: 'it sent nothing',
});

pair('"status" on a form', {
  spec: declaring(500),
  done: answering(answer(500, 'Saved'), FORM),
  looksDone: answering(answer(422, 'Saved'), FORM),
  code: 'HTTP_ERROR',
  message: 'status: 422',
});

scenario(
  'a page that asks not to be left is noted',
  {
    page: hopeful('onbeforeunload = (event) => event.preventDefault()'),
    spec: 'steps: [{ click: Save }, reload]\naccept: { see: Orders }',
  },
  (result) => expect(result.steps[2].notes.join()).toContain('asked not to be left'),
);

for (const [name, script] of Object.entries({
  'a toast that has left': `out.innerHTML = '<p role="alert">Name is taken</p>'; setTimeout(() => (out.innerHTML = ''), 1600)`,
  'a plain line': `out.textContent = 'Name is taken'`,
})) {
  scenario(
    `a failed check leads with ${name}`,
    { page: button('Save', script), spec: `${SAVE}\n  limits: { step: 3s }` },
    (result, _site, run) => {
      endsWith('CHECK_FAILED', /^The page said "Name is taken"\.\nsee Saved/)(result);
      expect(run.stdout).toContain('The page said "Name is taken"');
    },
  );
}

import { expect, test } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';
import { endsWith, passed, scenarios } from '../support/scenarios.js';

const TOKEN = 'k3y-Zq81-plum-7391';
const scenario = scenarios({ env: { TOKEN } });
const json =
  (body: unknown, status = 200, headers = {}) =>
  (_request, response) =>
    void response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(typeof body === 'string' ? body : JSON.stringify(body));
const echo = (request, response, body) =>
  json({ method: request.method, headers: request.headers, body })(request, response);
const redirect = (status: number, location: string) => (_request, response) =>
  void response.writeHead(status, { location }).end();

scenario(
  "a request has the page's cookies, token and headers, and keeps the types of its values",
  {
    page: `<script>document.cookie = 'csrftoken=abc'; fetch('/me', { headers: { authorization: 'Bearer ann' } })</script>`,
    routes: { '/me': '', '/echo': echo },
    spec: `
      browser: { headers: { X-Stage: blue } }
      steps:
        - { request: POST /echo, json: { count: 2, code: 007, on: true, none: null }, save: sent }
      accept: { field: sent.status, equals: 200 }`,
  },
  (result) => {
    passed(result);
    const { headers, body } = result.data.sent.body;
    expect(headers).toMatchObject({
      cookie: 'csrftoken=abc',
      'x-csrftoken': 'abc',
      authorization: 'Bearer ann',
      'x-stage': 'blue',
    });
    expect(body).toBe('{"count":2,"code":"007","on":true,"none":null}');
    expect(result.steps[1].requests).toMatchObject([{ method: 'POST', address: '/echo', status: 200 }]);
  },
);

scenario(
  'forms and files are sent as a browser sends them, and a password in one is masked',
  {
    routes: { '/echo': echo },
    files: { 'a.txt': 'Taxi' },
    spec: `
      steps:
        - { request: POST /echo, form: { tag: [a, b&c], password: hunter2-plum }, save: form }
        - { request: PUT /echo, multipart: { note: hi, receipt: { file: a.txt } }, save: parts }
      accept: { field: parts.body.body, contains: 'filename="a.txt"' }`,
  },
  (result, site) => {
    passed(result);
    expect(site.requests[1].body).toBe('tag=a&tag=b%26c&password=hunter2-plum');
    expect(JSON.stringify(result.data)).not.toContain('hunter2');
  },
);

for (const [name, route, code, words] of [
  [
    'a refusal',
    json({ message: 'Ledger is closed' }, 422),
    'HTTP_ERROR',
    /POST \/it was refused with HTTP 422: "Ledger is closed"/,
  ],
  ['an error inside a 200', json({ success: false }), 'HTTP_ERROR', 'refused inside an HTTP 200'],
  ['a redirect to the login', redirect(302, '/login'), 'HTTP_ERROR', 'sign-in page'],
  ['JSON that is not', json('<html>'), 'BAD_VALUE', 'says that it is JSON, but is not'],
  [
    'a dropped connection',
    (_request, response) => void response.socket.destroy(),
    'UNREACHABLE',
    'may have it or not',
  ],
  [
    'an endless answer',
    (_request, response) => {
      const more = () => response.write(Buffer.alloc(2 ** 20), (error) => error || more());
      more();
    },
    'BAD_VALUE',
    'over the limit of 20 MB',
  ],
] as const)
  scenario(
    `${name} fails the step, which is sent once`,
    {
      routes: { '/it': route, '/login': 'Sign in' },
      spec: 'steps: [{ request: POST /it, save: it }]\naccept: { field: it }',
    },
    (result, site) => {
      endsWith(code, words)(result);
      expect(site.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
    },
  );

scenario(
  'status asks for a refusal, and fails without it',
  {
    routes: { '/open': '' },
    spec: 'steps: [{ request: /gone, status: 404 }, { request: /open, status: 403 }]\naccept: { url: / }',
  },
  endsWith('HTTP_ERROR', /GET \/open was answered with HTTP 200.*asks for HTTP 403/s),
);

let polls = 0;
scenario(
  'inside repeat it polls',
  {
    routes: {
      '/job': (request, response) => json({ state: ++polls < 3 ? 'running' : 'done' })(request, response),
    },
    spec: `
      steps:
        - repeat: [{ request: GET /job, save: job }]
          until: { field: job.body.state, equals: done }
      accept: { field: job.status, equals: 200 }`,
  },
  (result) => {
    passed(result);
    expect(polls).toBe(3);
  },
);

let stored = 'old';
scenario('a write that the page has put off is sent before the server is asked', {
  page: `<button onclick="setTimeout(() => fetch('/note', { method: 'PUT', body: 'new' }), 30000)">Save</button>`,
  routes: {
    '/note': ({ method }, _response, body) => {
      if (method === 'PUT') stored = body;
      return stored;
    },
  },
  spec: 'steps: [{ click: Save }, { request: /note, save: note }]\naccept: { field: note.body, equals: new }',
});

test('credentials do not follow a redirect to another host, and no browser is needed', async () => {
  const other = await serve({ '/echo': echo });
  const site = await serve({ '/away': redirect(307, `${other.url}/echo`), '/echo': echo });
  const head = `secrets: [TOKEN]\nbrowser: { headers: { X-Key: "\${secrets.TOKEN}" } }\naccept: { field: it.status, equals: 200 }`;
  const headers = 'headers: { Authorization: "Bearer ${secrets.TOKEN}" }';
  const cwd = project({
    'a.yaml': `${head}\nsteps: [{ request: "${site.url}/away", ${headers}, save: it }]`,
    'b.yaml': `${head}\nsteps: [{ request: "POST ${site.url}/away", body: "\${secrets.TOKEN}", save: it }]`,
    'c.yaml': `${head}\nsteps: [{ request: "${site.url}/echo", ${headers}, save: it }]`,
  });
  const run = await taskrun(['.', '--workers', '1'], {
    cwd,
    env: { TOKEN, TASKRUN_BROWSER_PATH: '/no/browser' },
  });
  const [a, b, c] = run.results;
  expect(a?.status, run.stdout + run.stderr).toBe('passed');
  expect(Object.keys(a.data.it.body.headers).join()).not.toMatch(/x-key|authorization/);
  expect([b.error.code, other.requests.length]).toEqual(['NOT_ALLOWED', 1]);
  expect(c.data.it.body.headers).toMatchObject({ 'x-key': '[secret]', authorization: 'Bearer [secret]' });
});

test('a spec that starts with a request has its saved login', async () => {
  const site = await serve({
    '/': ({ headers }) => (headers.cookie ? 'Welcome' : '<h1>Sign in</h1><input type="password">'),
    '/enter': json({}, 200, { 'set-cookie': 'who=ann' }),
    '/echo': echo,
  });
  const cwd = project({
    'taskrun.config.yaml': `baseUrl: ${site.url}`,
    '_login.yaml': '- request: POST /enter',
    'a.yaml':
      'session: { name: ann, login: _login.yaml }\nsteps: [{ request: /echo, save: it }]\naccept: { field: it.body.headers.cookie, equals: who=ann }',
  });
  const { code, stdout, stderr } = await taskrun(['a.yaml'], { cwd });
  expect(code, stdout + stderr).toBe(0);
});

scenario(
  'an id too long for a number is kept exactly, and a token in a header is masked',
  {
    routes: {
      '/new': json('{"id":1234567890123456789,"note":"id 1234567890123456789"}', 200, {
        'access-token': 'Xk29-fQ7z-11aB-plum',
      }),
      '/things/1234567890123456789': '',
    },
    spec: 'steps: [{ request: POST /new, save: it }, { request: "DELETE /things/${data.it.body.id}" }]\naccept: { field: it }',
  },
  (result) => {
    passed(result);
    expect(result.data.it).toMatchObject({
      body: { note: 'id 1234567890123456789' },
      headers: { 'access-token': '[secret]' },
    });
  },
);

import { escapeUTF8 } from 'entities';
import { expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { freePort } from '../support/free-port.js';
import { project, taskrun } from '../support/index.js';
import { serve } from '../support/serve.js';
import { startStandInModel, yes } from '../support/stand-in-model.js';
import { leaksIn, planted } from './leaks.js';

const AWKWARD = ' "é&<+%41 ';
const SECRETS = {
  config: planted('config', AWKWARD),
  spec: planted('spec', AWKWARD),
  subflow: planted('subflow'),
  dotEnv: planted('dotenv'),
  var: planted('var'),
  flag: planted('flag'),
  header: planted('header'),
  proxy: planted('proxy'),
  baseUrl: planted('base', '@'),
  goto: planted('goto'),
  query: planted('query'),
  serverUrl: planted('server'),
  modelKey: planted('model'),
  searchKey: planted('search'),
  namedField: planted('named'),
  unnamedField: planted('unnamed'),
  cookie: planted('cookie'),
  storage: planted('storage'),
  ...Object.fromEntries(
    ['marked', 'password', 'typed', 'link'].flatMap((column) =>
      [1, 2].map((row) => [column + row, planted(column + row)]),
    ),
  ),
} as Record<string, string>;
const ALL = Object.values(SECRETS);

const halves = (secret: string) => [secret.slice(0, 9), secret.slice(9)];
/** As text. */
const SPELLINGS = [
  (secret) => secret,
  (secret) => secret.toUpperCase(),
  (secret) => encodeURIComponent(secret),
  (secret) => JSON.stringify(secret),
  (secret) => escapeUTF8(secret),
  (secret) => Buffer.from(secret).toString('base64'),
  (secret) => `${secret.slice(0, 12)}...`,
  (secret) => `…${secret.slice(-12)}`,
  (secret) => halves(secret).join('\u200b'),
];
const SAID = ALL.flatMap((secret) => SPELLINGS.map((spell) => spell(secret)));
const MARKUP = [
  ...SAID.map(escapeUTF8),
  ...['<b>', '<wbr>', '<br>', '<a href=/help>'].flatMap((tag) =>
    ALL.map((secret) => halves(secret).map(escapeUTF8).join(tag)),
  ),
]
  .map((html) => `<p>Said ${html}</p>`)
  .join('');

const ECHO = `<!doctype html><title>${escapeUTF8(ALL.join(' '))}</title><h1>Welcome to the echo chamber</h1>
  <button id=log>Log</button> <button id=json>Json</button> <button id=html>Html</button> <button id=door>Door</button>
  <button id=hang>Hang</button> <a href=/file>Export</a> <div id=out>${MARKUP}</div><script>
  const all = ${JSON.stringify(ALL).replaceAll('<', '\\u003c')};
  const post = (path) => Promise.all(all.map((each, index) =>
    fetch(location.origin + path + encodeURIComponent(each) + '?' + new URLSearchParams({ index, v: each }), { method: 'POST' })));
  log.onclick = () => {
    for (const each of all) console.error(JSON.stringify({ each }));
    history.pushState(null, '', '?' + new URLSearchParams({ all }));
    alert(all.join(' '));
    throw new Error(all.join(' '));
  };
  json.onclick = () => post('/json/');
  html.onclick = () => post('/html/');
  door.onclick = () => post('/door/');
  hang.onclick = () => fetch(location.origin + '/hang/' + encodeURIComponent(all[0]), { method: 'POST' });
  </script>`;

function refuse(request, response) {
  const url = new URL(request.url, 'http://site');
  const secret = ALL[Number(url.searchParams.get('index'))];
  const said = SPELLINGS.map((spell) => spell(secret)).join(' ');
  const [, kind] = url.pathname.split('/');
  if (kind === 'login') return 'Sign in';
  if (kind === 'door') response.writeHead(303, { location: `/login/${encodeURIComponent(secret)}` }).end();
  if (kind === 'html')
    response.writeHead(500).end(`<h1>${halves(secret).map(escapeUTF8).join('<i>')}</h1>${MARKUP}`);
  if (kind === 'json')
    response.writeHead(422, { 'content-type': 'application/json' }).end(JSON.stringify({ message: said }));
}

const READ_ALL = `
  - goto: /echo
  - extract: { text: "#out", html: { from: "#out", as: html }, md: { from: "#out", as: markdown }, title: { page: title } }`;

test('a secret from any place, echoed in any way in any task, is in no file, output or model request', async () => {
  const site = await serve({
    '/form': (_request, response) => {
      response.setHeader('set-cookie', `sid=${SECRETS.cookie}; HttpOnly`);
      return `<label>Password <input></label><label>Key <input type=password></label>
        <script>localStorage.authToken = '${SECRETS.storage}'</script>`;
    },
    '/echo': ECHO,
    '/file': (_request, response) => {
      response.setHeader('content-disposition', `attachment; filename=${SECRETS.marked2}.txt`);
      return SAID.join('\n');
    },
    '*': refuse,
  });
  const model = await startStandInModel(yes('Welcome to the echo chamber'));
  afterFile(model.close);
  const withLogin = (password: string) => site.url.replace('//', `//ann:${encodeURIComponent(password)}@`);
  const rows = [1, 2].map((row) =>
    ['marked', 'password', 'typed']
      .map((column) => SECRETS[column + row])
      .concat(withLogin(SECRETS[`link${row}`]), `${row}`),
  );
  const fails = (step: string) => `url: /echo\nsteps: [${step}]\naccept: { see: Welcome }`;
  const files = {
    '.env': `DOT_ENV=${SECRETS.dotEnv}`,
    'taskrun.config.yaml': `
baseUrl: ${withLogin(SECRETS.baseUrl)}
secrets: [CONFIG]
server: { command: "exit 1", url: "${withLogin(SECRETS.serverUrl)}/form" }`,
    '_flow.yaml': 'secrets: [SUBFLOW]\nsteps: [{ fill: Password, with: "${secrets.SUBFLOW}" }]',
    'a-own.yaml': `
url: ${withLogin(SECRETS.goto)}/form?api_key=${SECRETS.query}
secrets: [SPEC, DOT_ENV]
vars: { adminPassword: ${SECRETS.var}, userPassword: none }
browser:
  headers: { X-Pass: Bearer ${SECRETS.header} }
  proxy: { server: "http://bob:${SECRETS.proxy}@127.0.0.1:${await freePort()}", bypass: 127.0.0.1 }
steps:
  - use: _flow.yaml
  - { fill: Password, with: ${SECRETS.namedField} }
  - { fill: Key, with: ${SECRETS.unnamedField} }
accept: { see: Key }`,
    'rows.csv': ['marked,password,typed,link,n', ...rows].join('\n'),
    'b-rows.yaml': `
rows: rows.csv
secrets: [row.marked]
url: \${row.link}/form
steps:
  - { fill: Key, with: "\${row.typed}" }${READ_ALL}
accept: { field: text, contains: "\${row.marked}" }
output: { from: text, file: text.csv }`,
    // The rest have no secrets of their own.
    'c-reads.yaml': `steps:${READ_ALL}
  - { download: Export, save: file }
  - verify: The page says welcome
accept: { see: Welcome }`,
    'd-logs.yaml': fails(
      '{ click: Log }, { expect: [{ url: /other }, { title: Other }, { element: "#out", equals: No }], timeout: 1s }',
    ),
    'e-json.yaml': fails('{ click: Json }'),
    'f-html.yaml': fails('{ click: Html }'),
    'g-door.yaml': fails('{ click: Door }'),
    'h-hang.yaml': `limits: { step: 3s }\n${fails('{ click: Hang }')}`,
  };
  const cwd = project(files);
  const env = {
    ...model.env,
    OPENAI_API_KEY: SECRETS.modelKey,
    TAVILY_API_KEY: SECRETS.searchKey,
    CONFIG: SECRETS.config,
    SPEC: SECRETS.spec,
    SUBFLOW: SECRETS.subflow,
    GITHUB_ACTIONS: 'true',
    GITHUB_STEP_SUMMARY: `${cwd}/summary.md`,
    // A download that holds a secret goes here.
    TMPDIR: project(),
  };
  const args = ['.', '--var', `userPassword=${SECRETS.flag}`];
  const run = await taskrun([...args, '--workers', '1', '--verify', 'written', '--junit', 'j.xml'], {
    cwd,
    env,
  });
  const plan = await taskrun(['plan', ...args], { cwd, env });

  const ends = Object.fromEntries(run.results.map((result) => [result.spec[0], result]));
  expect(
    run.results.map(({ spec, error }) => `${spec[0]} ${error?.code ?? 'passed'}`).sort(),
    run.stdout + run.stderr,
  ).toEqual([
    'a passed',
    'b passed',
    'b passed',
    'c passed',
    'd CHECK_FAILED',
    'e HTTP_ERROR',
    'f HTTP_ERROR',
    'g HTTP_ERROR',
    'h NOT_SETTLED',
  ]);
  // Each way out was taken, and carried a mask.
  expect(String(ends.c.data.text).match(/\[secret\]/g).length).toBeGreaterThanOrEqual(SAID.length);
  expect(ends.e.error.message).toMatch(/POST \/json\/\[secret\].* 422: "\[secret\].*ignoreRequests/s);
  expect(ends.g.error.message).toContain('sign-in page /login/[secret]');
  expect(ends.h.error.message).toContain('POST /hang/[secret] had no answer');
  for (const { steps } of [ends.e, ends.f])
    expect(steps[1].requests[0]).toMatchObject({
      address: expect.stringContaining('[secret]'),
      body: expect.stringContaining('[secret]'),
    });
  expect(model.requests.map(({ prompt }) => prompt).join()).toContain('Said [secret]');
  expect(plan.stdout).toContain('ann:[secret]@');

  const texts = {
    console: run.stdout + run.stderr,
    plan: plan.stdout + plan.stderr,
    model: JSON.stringify(model.requests.map(({ body }) => body)),
  };
  expect(leaksIn(cwd, files, texts)).toEqual([]);
}, 120_000);

test.each([['run'], ['login']])('what a server prints is masked, in %s', async (command) => {
  const [env, row, address] = ['env', 'row', 'address'].map((place) => planted(place));
  const files = {
    // Only the end of what it prints is kept, and that cut goes through the first secret.
    'server.cjs': `const { KEY } = process.env;
      const rest = ' ${command === 'run' ? row : ''} ' + KEY;
      console.log(KEY + rest.padStart(4000 - 10, ' x'));
      process.exitCode = 1;`,
    'taskrun.config.yaml': `secrets: [KEY]\nserver: { command: node server.cjs, url: "http://ann:${address}@127.0.0.1:${await freePort()}" }`,
    '_login.yaml': 'steps: [{ click: Sign in }]',
    'rows.csv': `name,password\nann,${row}`,
    'a.yaml': `url: http://127.0.0.1/\nrows: rows.csv\nsession: { name: ann, login: _login.yaml, valid: { see: Hi } }\naccept: { see: "\${row.name}" }`,
  };
  const cwd = project(files);
  const { code, stdout, stderr } = await taskrun([command, 'a.yaml'], { cwd, env: { KEY: env } });
  expect([code, stderr]).toEqual([3, expect.stringMatching(/ann:\[secret\]@.*…-?\[secret\] ?x? x x/s)]);
  expect(leaksIn(cwd, files, { console: stdout + stderr })).toEqual([]);
});

test("a mistake on the line of an address is shown without the address's password", async () => {
  const files = { 'a.yaml': `urll: http://ann:${planted('line')}@127.0.0.1/\naccept: { see: Hi }` };
  const { code, stderr } = await taskrun(['validate', 'a.yaml'], { cwd: project(files) });
  expect([code, stderr]).toEqual([2, expect.stringContaining('urll: http://ann:[secret]@127.0.0.1/')]);
});

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, taskrun } from '../support/index.js';
import { LOGIN_FILE, loginSite, PASSWORD } from './site.js';

const SESSION = 'session: { name: ann, login: _login.yaml, valid: { see: Hello } }';

async function setUp(files: Record<string, string>, config = SESSION, routes = {}) {
  const site = await loginSite(routes);
  const cwd = project({
    'taskrun.config.yaml': `baseUrl: ${site.url}\n${config}`,
    '_login.yaml': LOGIN_FILE,
    ...files,
  });
  const run = (args: string[], env = {}) => taskrun(args, { cwd, env: { PASSWORD, ...env } });
  return { site, cwd, run };
}

const statuses = ({ results }) => results.map(({ status, error }) => error?.message ?? status);

test('parallel tasks share one login, which is saved privately, reused, and renewed once', {
  timeout: 120_000,
}, async () => {
  const { site, cwd, run } = await setUp({
    'order.yaml': `url: /\nrows: [{ n: 1 }, { n: 2 }, { n: 3 }]\nfailIf: { url: /login }\nsteps: [{ click: Order }]\naccept: { see: Ordered }`,
  });
  const ordering = async () =>
    expect(statuses(await run(['order.yaml', '--workers', '3', '--screenshots', 'off']))).toEqual(
      Array(3).fill('passed'),
    );
  await ordering();
  await ordering();
  expect(site.logins).toEqual(['ann']);
  site.expire();
  await ordering();
  expect(site.logins).toEqual(['ann', 'ann']);
  expect(site.orders).toHaveLength(9);

  const folder = join(cwd, '.taskrun/logins');
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.json')),
  );
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ version: 1, origin: site.url });
  expect([folder, file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  execFileSync('git', ['init', '-q'], { cwd });
  expect(execFileSync('git', ['status', '--porcelain', '-uall'], { cwd, encoding: 'utf8' })).not.toContain(
    '.taskrun',
  );
});

test('a login that ends in the middle of a task never repeats an action or passes the task', async () => {
  const { site, run } = await setUp({
    '1-goto.yaml': `url: /\nsteps: [{ click: Order }, { goto: /last-page }, { goto: / }]\naccept: { see: Hello ann }`,
    '2-click.yaml': `url: /last-page\nsteps: [{ click: Order, expect: { see: Ordered }, timeout: 3s }]`,
    '3-absence.yaml': `url: /\nsteps: [{ click: Reports }]\naccept: { notSee: Overdue }`,
    '4-on-purpose.yaml': `url: /\nsteps: [{ click: Sign out }, { goto: / }]\naccept: [{ url: /login }, { notSee: Hello }]`,
    '5-plain-failure.yaml': `url: /\nsteps: [{ expect: { see: Goodbye }, timeout: 1s }]`,
  });
  const { results } = await run(['.', '--workers', '1', '--screenshots', 'off']);
  expect(results.map(({ error }) => error?.code)).toEqual([
    undefined,
    'LOGIN_EXPIRED',
    'LOGIN_EXPIRED',
    undefined,
    'CHECK_FAILED',
  ]);
  expect(results[0].steps.flatMap(({ notes = [] }) => notes)).toContain(
    'The login "ann" had expired, and was renewed.',
  );
  expect(site.orders).toEqual(['ann']);
  expect(site.requests.filter(({ path }) => path === '/order')).toHaveLength(2);
});

test('two users in one task keep their own logins and pages, and other values make another login', async () => {
  const { site, run } = await setUp(
    {
      'two.yaml': `
        url: /
        session: ann
        steps:
          - click: Order
          - { session: bob, expect: { see: Hello bob } }
          - click: Order
          - session: ann
        accept: [{ see: Hello ann }, { see: Ordered }]`,
      'out.yaml': 'url: /\naccept: { see: Sign in }',
      'who.yaml': 'url: /\nsession: ann\nvars: { user: cy }\naccept: { see: Hello cy }',
    },
    'sessions:\n  ann: { login: _login.yaml }\n  bob: { login: _login.yaml, vars: { user: bob } }',
  );
  expect(statuses(await run(['.', '--workers', '1']))).toEqual(Array(3).fill('passed'));
  expect(site.orders).toEqual(['ann', 'bob']);
  expect(site.logins).toEqual(['ann', 'bob', 'cy']);
});

test('a wrong password is tried once, however many rows there are', async () => {
  const { site, run } = await setUp({
    'rows.yaml':
      'url: /\nlimits: { step: 3s }\nrows: [{ n: 1 }, { n: 2 }, { n: 3 }]\naccept: { notSee: Error }',
  });
  const { code, results } = await run(['rows.yaml', '--workers', '2'], { PASSWORD: 'n0t-this-one' });
  expect(code).toBe(1);
  expect(results.map(({ error }) => error?.at.split(':')[0])).toEqual(Array(3).fill('_login.yaml'));
  expect(site.logins).toHaveLength(1);
});

test('localStorage and IndexedDB are kept, and nothing that a task adds to them', async () => {
  const script = `<script>
    const store = (mode) => new Promise((resolve) => {
      const opening = indexedDB.open('app');
      opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
      opening.onsuccess = () => resolve(opening.result.transaction('keys', mode).objectStore('keys'));
    });</script>`;
  const { run } = await setUp(
    {
      '_login.yaml': 'url: /enter\naccept: { see: Stored }',
      'app.yaml': 'url: /app\nrows: [{ n: 1 }, { n: 2 }]\naccept: { see: "Hello left right, visit 1" }',
    },
    SESSION,
    {
      '/enter': `<body>${script}<script>localStorage.half = 'left';
        store('readwrite').then((keys) => { keys.put('right', 'half').transaction.oncomplete = () => document.body.append('Stored'); })</script>`,
      '/app': `<body>${script}<script>localStorage.visits = Number(localStorage.visits ?? 0) + 1;
        store('readonly').then((keys) => { keys.get('half').onsuccess = ({ target }) =>
          document.body.append(\`Hello \${localStorage.half} \${target.result}, visit \${localStorage.visits}\`); })</script>`,
    },
  );
  expect(statuses(await run(['app.yaml', '--workers', '1']))).toEqual(['passed', 'passed']);
});

test('a login that only a person can make is LOGIN_LOST when missing, lost or for another site', async () => {
  const other = await loginSite();
  const { site, run } = await setUp(
    {
      'chat.yaml': 'url: /\nsession: me\nfailIf: { url: /login }\naccept: { notSee: Error }',
      'other.yaml': `url: ${other.url}\nsession: me\naccept: { notSee: Error }`,
    },
    '',
  );
  const missing = await run(['chat.yaml']);
  expect(missing.code).toBe(3);
  expect(missing.results[0].error).toMatchObject({
    code: 'LOGIN_LOST',
    message: expect.stringContaining('taskrun login chat.yaml'),
  });

  const saving = await run(['login', 'me', '--login', '_login.yaml']);
  expect(saving.stdout + saving.stderr).toContain('Saved the login "me"');
  const { results } = await run(['.', '--workers', '1']);
  expect(results.map(({ error }) => error?.code)).toEqual([undefined, 'LOGIN_LOST']);
  expect(other.requests).toEqual([]);

  site.expire();
  expect((await run(['chat.yaml'])).results[0].error.code).toBe('LOGIN_LOST');
});

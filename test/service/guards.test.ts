import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { project, serve } from '../support/index.js';
import { refused, service } from './support.js';

const [SECRET, PRIVATE] = ['owners-Secret-91x', 'private-Text-55q'];

const heard: string[] = [];
const other = await serve({
  '*': (request, _response, body) => {
    heard.push(JSON.stringify([request.url, request.headers, body]));
    return '<label>Key <input></label><label>File <input type=file></label><p>Elsewhere';
  },
});
const site = await serve({
  '/': `<label>Key <input></label><label>File <input type=file onchange="this.files[0].text().then((text) => out.append(text))"></label><p id=out>Home `,
  '/go': (request, response) =>
    void response
      .writeHead(307, { location: new URL(request.url ?? '', site.url).searchParams.get('to') ?? '/' })
      .end(),
});

const typing =
  'secrets: [KEY]\nlimits: { step: 3s }\nsteps: [{ fill: Key, with: "${secrets.KEY}" }]\naccept: { see: Home }';
const root = project({
  'private.txt': PRIVATE,
  'private.yaml': `url: ${site.url}\nname: ${PRIVATE}\naccept: { see: Home }`,
  'private.csv': `name\n${PRIVATE}`,
  'served/.env': `KEY=${SECRET}`,
  'served/taskrun.config.yaml':
    'profiles: { keyed: { secrets: [KEY], vars: { key: "${secrets.KEY}" }, browser: { headers: { X-Key: "${secrets.KEY}" } } } }',
  'served/note.txt': 'A public note',
  'served/page.html': '<p>Local page',
  'served/users.csv': `user,pin\nann,${SECRET}`,
  'served/users.yaml': `url: ${site.url}\nrows: users.csv\nsecrets: [row.pin]\naccept: { see: Home }`,
  'served/_plain.yaml': '- fill: Key\n  with: plain',
  'served/_secret.yaml': 'secrets: [KEY]\nsteps: [{ fill: Key, with: "${secrets.KEY}" }]',
  'served/_password.yaml': `vars: { password: ${SECRET} }\nsteps: [{ fill: Key, with: "\${vars.password}" }]`,
  'served/local.yaml': 'url: page.html\nvars: { word: Local }\naccept: { see: "${vars.word}" }',
  'served/visit.yaml': `url: \${vars.site}\nvars: { site: "${site.url}" }\nextract: { text: { css: body } }\naccept: { field: text, minLength: 1 }`,
  'served/attach.yaml': `url: ${site.url}\nsteps: [{ upload: File, with: "\${vars.file}" }]\naccept: { see: A public note }`,
  'served/outside-rows.yaml': `url: ${site.url}\nrows: ../private.csv\naccept: { see: Home }`,
  'served/secret.yaml': `url: \${vars.site}/\nvars: { site: "${site.url}" }\n${typing}`,
  'served/suffix.yaml': `url: ${site.url}\${vars.path}\nvars: { path: / }\n${typing}`,
  'served/redirect.yaml': `url: ${site.url}/go?to=\${vars.to}\nvars: { to: / }\n${typing}`,
  'served/proxy.yaml': `url: ${site.url}\nvars: { proxy: "${site.url}" }\nbrowser: { proxy: "\${vars.proxy}" }\n${typing}`,
  'served/header.yaml': `url: \${vars.site}\nvars: { site: "${site.url}" }\nbrowser: { headers: { X-Key: ${SECRET} } }\naccept: { see: Home }`,
  'served/session.yaml': `url: \${vars.site}\nvars: { site: "${site.url}" }\nsession: { name: ann, login: _plain.yaml }\naccept: { see: Home }`,
  'served/password.yaml': `url: \${vars.site}\nvars: { site: "${site.url}", password: ${SECRET} }\nsteps: [{ fill: Key, with: "\${vars.password}" }]\naccept: { see: Home }`,
  'served/script.yaml': `url: ${site.url}\nvars: { api: / }\nsecrets: [KEY]\naccept: { see: Home }\nsteps:
  - eval: "({ api, key }) => fetch(api, { method: 'POST', mode: 'no-cors', body: btoa('ann:' + key) })"
    with: { api: "\${vars.api}", key: "\${secrets.KEY}" }`,
});
const cwd = join(root, 'served');
symlinkSync(join(root, 'private.txt'), join(cwd, 'link.txt'));
symlinkSync(join(root, 'private.yaml'), join(cwd, 'link.yaml'));
symlinkSync(join(cwd, '.env'), join(cwd, 'env.txt'));
symlinkSync(root, join(cwd, '_up'));
symlinkSync(project(), join(cwd, 'away'));
const privateUrl = pathToFileURL(join(root, 'private.txt')).href;

const [{ call, raw, open, run, url }, keyed] = await Promise.all([
  service(cwd),
  service(cwd, ['--profile', 'keyed', '--max-pages', '1', '--max-runs', '1']),
]);

function expectNoLeak(...answers: unknown[]) {
  expect(JSON.stringify([answers, heard])).not.toMatch(new RegExp(`${SECRET}|${PRIVATE}`));
}

describe('who may call', () => {
  test('it listens on loopback, and every path wants the token', async () => {
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    for (const path of [
      '/pages',
      '/mcp',
      '/openapi.json',
      '/images/a.png',
      '/runs/a/report/index.html',
      '/nothing',
    ])
      for (const authorization of ['', 'Bearer ', 'Bearer wrong'])
        expect((await raw('GET', path, undefined, { authorization })).status).toBe(401);
  });

  test.each([
    { host: 'rebound.test' },
    { host: 'localhost.rebound.test' },
    { origin: 'http://rebound.test' },
    { origin: 'null' },
    { origin: site.url },
  ])('%j gets 403', async (headers) => {
    for (const path of ['/pages', '/mcp']) expect((await raw('POST', path, '{}', headers)).status).toBe(403);
  });

  test('a token that it makes is kept for its owner only, and --public-url admits a name', async () => {
    const folder = project();
    const own = await service(folder, ['--public-url', 'https://tools.test'], { TASKRUN_TOKEN: undefined });
    const file = join(folder, '.taskrun', 'token');
    const token = readFileSync(file, 'utf8');
    expect(statSync(file).mode & 0o077).toBe(0);
    expect(own.output.stdout).not.toContain(token);
    expect((await own.raw('GET', '/status')).status).toBe(401);
    const { body } = await own.raw('GET', '/openapi.json', undefined, {
      authorization: `Bearer ${token}`,
      host: 'tools.test',
    });
    expect(JSON.parse(body).servers).toEqual([{ url: 'https://tools.test' }]);
  });
});

describe('files', () => {
  test('no file: address opens, by goto, redirect, script or view-source', async () => {
    const page = await open(site.url);
    const inside = pathToFileURL(join(cwd, 'page.html')).href;
    for (const address of [
      privateUrl,
      inside,
      ` FILE${privateUrl.slice(4)}`,
      `view-source:${privateUrl}`,
      'about:version',
    ]) {
      expect(await page('POST /goto', { goto: address })).toMatchObject(refused('NOT_ALLOWED'));
      expect(await run('visit', { site: address })).toMatchObject({
        status: 'failed',
        failures: [{ code: 'NOT_ALLOWED' }],
      });
    }
    for (const address of [privateUrl, '../private.txt'])
      expect(await call('POST /pages', { url: address })).toMatchObject(refused('NOT_ALLOWED'));

    const attempts = [
      { eval: '(url) => { location.href = url }', with: privateUrl },
      {
        eval: '(url) => { window.open(url); document.body.append(Object.assign(document.createElement("iframe"), { src: url })) }',
        with: privateUrl,
      },
      { eval: '(url) => fetch(url).then((response) => response.text())', with: privateUrl },
      { goto: `${site.url}/go?to=${privateUrl}` },
    ];
    for (const step of attempts) {
      const answers = [await page('POST /step', { step }), await page('GET /text'), await page('GET')];
      expectNoLeak(answers);
      expect(answers[2].tabs.join()).not.toMatch(/(^|,)file:/);
    }
    expect(await run('local', { word: 'Local page' })).toMatchObject({ status: 'passed' });
  });

  test('only a public file of the served folder is uploaded', async () => {
    const page = await open(site.url);
    const paths = [
      '../private.txt',
      '../missing.txt',
      join(root, 'private.txt'),
      'link.txt',
      '_up/private.txt',
      '.env',
      'env.txt',
      'password.yaml',
      'users.csv',
    ];
    for (const path of paths)
      expect(await page('POST /upload', { upload: 'File', with: path }), path).toMatchObject(
        refused('INVALID_SPEC', /yaml|csv/.test(path) ? 'credentials' : 'served folder'),
      );
    const looped = { forEach: ['../private.txt'], steps: [{ upload: 'File', with: '${item}' }] };
    expect(await page('POST /step', { step: looped })).toMatchObject(refused('NOT_ALLOWED'));
    for (const file of ['link.txt', 'users.csv'])
      expect(await run('attach', { file })).toMatchObject({ failures: [{ code: 'NOT_ALLOWED' }] });
    expect(await run('attach', { file: 'note.txt' })).toMatchObject({ status: 'passed' });
    expectNoLeak(await page('GET /text'));
  });

  test('no spec, sub-flow or rows come from outside it', async () => {
    const page = await open(site.url);
    for (const spec of [
      '../private.yaml',
      join(root, 'private.yaml'),
      'link.yaml',
      '_up/private.yaml',
      '*.yaml',
      '_plain.yaml',
    ])
      expect(await run(spec)).toMatchObject({ http: 404, ...refused('SPEC_NOT_FOUND') });
    for (const use of ['../private.yaml', 'link.yaml', '.env'])
      expect(await page('POST /step', { step: { use } })).toMatchObject(
        refused('INVALID_SPEC', 'served folder'),
      );
    expect(await page('POST /step', { step: { use: 'users.csv' } })).toMatchObject(
      refused('INVALID_SPEC', '.yaml'),
    );
    expect(await page('POST /step', { step: { use: '_plain.yaml' } })).toMatchObject({ ok: true });
    expect(await run('outside-rows')).toMatchObject(refused('INVALID_SPEC', 'served folder'));
    for (const rows of ['../private.csv', 'link.txt', '{ from: ../private.yaml, field: a }'])
      expect(
        await call('POST /validate', { yaml: `url: /\nrows: ${rows}\naccept: { see: a }` }),
      ).toMatchObject(refused('INVALID_SPEC', 'served folder'));
    expectNoLeak(await call('GET /specs'));
  });

  test('a report path stays in its run, and a saved spec in the folder', async () => {
    const { run: id } = await run('local');
    const [dir] = readdirSync(join(cwd, 'reports', 'runs'))
      .sort()
      .slice(-1);
    symlinkSync(join(root, 'private.txt'), join(cwd, 'reports', 'runs', dir, 'link.txt'));
    expect((await raw('GET', `/runs/${id}/report/junit.xml`)).status).toBe(200);
    for (const path of [
      '../../../note.txt',
      '..%2F..%2F..%2Fnote.txt',
      encodeURIComponent(join(root, 'private.txt')),
      'link.txt',
    ])
      expect((await raw('GET', `/runs/${id}/report/${path}`)).status, path).toBe(404);

    const page = await open(site.url);
    for (const file of [
      '../new.yaml',
      'away/new.yaml',
      '.github/new.yaml',
      '_new.yaml',
      'a/taskrun.config.yaml',
    ])
      expect(await page('POST /save', { file, accept: { see: 'Home' } }), file).toMatchObject(
        refused('FORBIDDEN'),
      );
    expect(existsSync(join(root, 'new.yaml'))).toBe(false);
  });
});

describe('credentials', () => {
  test('a page gets no secret, login or header, and neither does the spec that it saves', async () => {
    const page = await keyed.open(other.url);
    const steps = [
      [{ fill: 'Key', with: '${secrets.KEY}' }, 'INVALID_SPEC'],
      [{ fill: 'Key', with: '${vars.key}' }, 'INVALID_SPEC'],
      [{ use: '_secret.yaml' }, 'FORBIDDEN'],
      [{ use: '_password.yaml' }, 'FORBIDDEN'],
      [{ session: 'ann' }, 'FORBIDDEN'],
      [{ forEach: ['a'], steps: [{ session: 'ann' }] }, 'FORBIDDEN'],
    ] as const;
    for (const [step, code] of steps)
      expect(await page('POST /step', { step }), JSON.stringify(step)).toMatchObject(refused(code));

    await page('POST /save', { file: 'saved.yaml', accept: { see: 'Elsewhere' } });
    expect(await keyed.run('saved')).toMatchObject({ status: 'passed' });
    await page('POST /eval', { eval: '() => { document.querySelector("input").type = "password" }' });
    await page('POST /fill', { fill: 'Key', with: 'any-Password-1' });
    await page('POST /save', { file: 'typed.yaml', accept: { see: 'Elsewhere' } });
    expect(await keyed.run('typed')).toMatchObject(refused('FORBIDDEN', 'first line'));
    expect(heard.length).toBeGreaterThan(1);
    expectNoLeak();
    await page('DELETE');
  });

  test('vars cannot name another host for a spec with secrets, headers, a login or a password', async () => {
    for (const spec of ['secret', 'header', 'session', 'password'])
      expect(await run(spec, { site: other.url }), spec).toMatchObject({
        http: 403,
        ...refused('FORBIDDEN', new URL(other.url).host),
      });
    expect(await run('suffix', { path: `@${new URL(other.url).host}/` })).toMatchObject(refused('FORBIDDEN'));
    expect(await run('proxy', { proxy: other.url })).toMatchObject(refused('FORBIDDEN', 'proxy'));
    expect(await keyed.run('visit', { site: other.url })).toMatchObject(refused('FORBIDDEN'));
    expect(await run('visit', { site: other.url })).toMatchObject({ status: 'passed' });
    const own = await run('header', { site: `${site.url}/?a=1` });
    expect(own).toMatchObject({ status: 'passed' });
    expectNoLeak(own);
  });

  test('nor lead it there by a redirect or a script', async () => {
    const before = heard.length;
    const answers = await Promise.all([
      run('redirect', { to: other.url }),
      run('script', { api: other.url }),
      run('script', { api: `/go?to=${other.url}` }),
    ]);
    for (const answer of answers) {
      expect(answer.status).toMatch(/failed|error/);
      expect(answer.note).toContain(new URL(other.url).host);
    }
    expect(heard.slice(before)).toEqual([]);
    expect(await run('redirect', { to: '/' })).toMatchObject({ status: 'passed' });
  });
});

test('a body, a page or a run over its limit is refused', async () => {
  const body = JSON.stringify({ url: 'x'.repeat(2 ** 20) });
  for (const headers of [{}, { 'transfer-encoding': 'chunked' }] as Record<string, string>[])
    for (const path of ['/pages', '/mcp']) expect((await raw('POST', path, body, headers)).status).toBe(413);
  expect((await raw('POST', '/pages', '{}', { 'transfer-encoding': 'chunked' })).status).toBe(200);

  await keyed.call('DELETE /pages');
  const pages = await Promise.all([1, 2].map(() => keyed.call('POST /pages', {})));
  expect(pages.filter(({ ok }) => !ok)).toMatchObject([
    { http: 429, ...refused('TOO_MANY_PAGES', '--max-pages') },
  ]);
  const runs = await Promise.all([1, 2].map(() => keyed.run('visit')));
  expect(runs.filter(({ ok }) => !ok)).toMatchObject([
    { http: 429, ...refused('TOO_MANY_RUNS', '--max-runs') },
  ]);
});

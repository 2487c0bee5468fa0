import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';
import { filesIn } from '../support/project.js';
import { answer, crawl, outcomes, page, READS, redirect } from './site.js';

vi.setConfig({ testTimeout: 180_000 });

test('each page is one task, and nothing else is', async () => {
  const other = await serve({ '*': page('Other') });
  const home = page(
    'Home',
    ...['a', 'a#part', '%61', 'a?utm_source=x', 'old', 'q?x=1&y=2', 'q?y=2&x=1', 'q?x=2&y=1', 'index.html'],
    ...['dir/', 'dir/index.html', 'Node.js', 'moved', 'stub', 'gone', 'away', 'leaves', 'members', 'bad'],
    ...['private/x', '%70rivate/y', 'to-private', 'data', 'export', 'big.zip', 'mailto:a@b.c', 'file:///'],
    other.url,
  );
  const site = await serve({
    '/robots.txt': answer(200, 'User-agent: *\nDisallow: /private'),
    '/': home,
    '/index.html': home,
    '/a': `${page('A')}<nav hidden><a href="/hidden">x</a></nav>`,
    '/hidden': `${page('Hidden')}<script>setTimeout(() => document.body.innerHTML += '<a href=/late>x</a>', 100)</script>`,
    '/late': page('Late'),
    '/old': redirect('/a'),
    '/q': ({ url }) => page(`Q ${url}`),
    '/dir/': page('Folder'),
    '/dir/index.html': page('Not the folder'),
    '/Node.js': page('Node'),
    '/moved': redirect('/new'),
    '/new': page('New'),
    '/stub': '<script>location.replace("/a")</script>',
    '/away': redirect(other.url),
    '/leaves': `<script>location.replace("${other.url}")</script>`,
    '/members': redirect('/login'),
    '/login': '<h1>Sign in</h1><input type="password">',
    '/bad': page('Oops', '/behind'),
    '/behind': page('Behind'),
    '/to-private': redirect('/private/z'),
    '/data': answer(200, '{}', 'application/json'),
    '/export': (_, response) =>
      void response.writeHead(200, { 'content-disposition': 'attachment' }).end('x'),
  });
  const run = await crawl(`url: ${site.url}\nfollow: true\nfailIf: { see: Oops }\n${READS}`);

  const passed = ['/', '/Node.js', '/a', '/behind', '/dir/', '/dir/index.html', '/hidden', '/late', '/new'];
  expect(run.outcomes).toEqual(
    [
      ...[...passed, '/q?x=1&y=2', '/q?x=2&y=1'].map((path) => `${path} passed`),
      ...['/bad', '/gone', '/members'].map((path) => `${path} failed`),
    ].sort(),
  );
  expect(run.stdout).toContain(`HTTP 404.\n    This page is linked from ${site.url}/\n`);
  expect(run.stdout).toContain('is redirected to a login page');
  expect(run.stdout).toMatch(/left out 3 addresses, such as .*: disallowed by robots.txt/);
  expect(run.stdout).toMatch(/left out 2 addresses, such as .*: redirected to another host/);
  expect(JSON.parse(readFileSync(`${run.dir}/run.json`, 'utf8')).tasks).toBe(14);
  expect(other.requests).toEqual([]);
  expect(site.requests.filter(({ path }) => /rivate\/|zip/.test(path))).toEqual([]);
});

test('`max` and `depth` are reported, and a resume may raise them', async () => {
  const site = await serve({
    '/robots.txt': answer(404),
    '*': ({ url }) => page('Month', `/month/${Number(url?.slice(7)) + 1}`, '/elsewhere'),
  });
  const spec = (limit: string) => `url: ${site.url}/month/1\nfollow: { match: /month/*, ${limit} }\n${READS}`;
  const run = await crawl(spec('max: 2'));
  expect([run.code, run.outcomes.length]).toEqual([0, 2]);
  expect(run.stdout).toContain(`left out ${site.url}/month/3: it reached its \`max\` of 2 pages.`);

  writeFileSync(`${run.cwd}/t.yaml`, spec('depth: 3'));
  const more = await taskrun(['t.yaml', '--resume'], { cwd: run.cwd });
  expect([more.code, outcomes(run.cwd).length]).toEqual([0, 4]);
  expect(more.stdout).toContain(`left out ${site.url}/month/5: it reached its \`depth\` of 3.`);
  expect(site.requests.filter(({ path }) => path.startsWith('/month')).length).toBe(4);
});

test('crawls that may lack pages do not pass, and others run beside them', async () => {
  const closed = await serve({ '/robots.txt': answer(503), '/': page('Home', '/a'), '/a': page('A') });
  const open = await serve({ '/robots.txt': answer(404), '*': page('Loop', 'x/') });
  const named = await serve({ '/ok': page('Named'), '/no': page('No') });
  const front = await serve({
    '/': page('Front', '/out', `${named.url}/no`),
    '/out': redirect(`${named.url}/ok`),
  });
  const cwd = project({
    'unreachable.yaml': `url: ${closed.url}\nfollow: true\n${READS}`,
    'ignored.yaml': `url: ${closed.url}\nfollow: true\nrobots: ignore\n${READS}`,
    'no-links.yaml': `url: ${open.url}\nfollow: { links: { css: main a } }\n${READS}`,
    'loop.yaml': `url: ${open.url}\nfollow: true\n${READS}`,
    'cleans-up.yaml': `url: ${named.url}/gone\nfollow: true\nrobots: ignore\nfinally: [{ goto: "${open.url}" }]\n${READS}`,
    'named.yaml': `url: ${front.url}\nfollow: { match: [/out, "${named.url}/ok"] }\n${READS}`,
  });
  const { results, stdout } = await taskrun(['.', '--screenshots', 'off'], { cwd });
  const of = (name: string) => results.filter(({ spec }) => spec === `${name}.yaml`);

  expect(of('unreachable').map(({ error }) => error?.message)).toEqual([
    expect.stringMatching(/robots.txt answered with HTTP 503.\n.*`robots: ignore`/),
  ]);
  expect(of('ignored').map(({ status }) => status)).toEqual(['passed', 'passed']);
  expect(closed.requests.length).toBe(3);
  expect(of('no-links')[1]?.error?.message).toContain('found no link at css "main a"');
  expect(of('loop').length).toBe(6);
  expect(stdout).toContain('part of a link loop');
  expect(of('named').map(({ data }) => data.title)).toEqual(['Front', 'Named']);
  expect(named.requests.map(({ path }) => path).sort()).toEqual(['/gone', '/ok', '/robots.txt']);
  expect(of('cleans-up').map(({ error }) => error?.code)).toEqual(['HTTP_ERROR']);
});

test('credentials reach robots.txt, its delay is kept, and no secret is stored', async () => {
  const times: number[] = [];
  const guarded = (body: string) => (request, response) => {
    if (!request.headers.authorization)
      return void response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    if (request.headers['x-team'] !== 'docs') return void response.writeHead(403).end();
    times.push(performance.now());
    return body;
  };
  const site = await serve({
    '/robots.txt': guarded('User-agent: taskrun\nCrawl-delay: 1'),
    '*': guarded(page('Page', '/a?key=s3cret-k3y', '/b?key=$secret0$')),
  });
  const run = await crawl(
    `secrets: [KEY]
browser: { headers: { x-team: docs }, httpCredentials: { username: me, password: open-sesame } }
url: ${site.url}/?key=\${secrets.KEY}
follow: true
${READS}`,
    [],
    { KEY: 's3cret-k3y' },
  );
  expect([run.code, run.outcomes.length]).toEqual([0, 3]);
  expect(run.stdout).toContain('opens one page every 1');
  expect(times[3] - times[1]).toBeGreaterThan(1000);
  const urls = new Set(site.requests.map(({ url }) => url));
  expect([...urls].filter((url) => url.includes('s3cret'))).toEqual([
    '/?key=s3cret-k3y',
    '/a?key=s3cret-k3y',
  ]);
  expect(filesIn(run.dir as string).filter((file) => readFileSync(file).includes('s3cret'))).toEqual([]);
});

test('mistakes in a crawl are refused before it starts', async () => {
  const cwd = project({
    'a.yaml': `follow: true\nsteps: [{ goto: "http://a.test" }]\n${READS}`,
    'b.yaml': `url: http://a.test\nfollow: true\nrows: [a]\n${READS}`,
    'c.yaml': 'url: http://a.test\nfollow: true\naccept: { see: "${row.name}" }',
    'd.yaml': `url: http://a.test\nrobots: ignore\n${READS}`,
    'e.yaml': `url: http://a.test\nfollow: { match: guide, dept: 2 }\n${READS}`,
  });
  const { code, stderr } = await taskrun(['validate', '.'], { cwd });
  expect(code).toBe(2);
  for (const words of [
    'needs `url`',
    'Leave `rows` out',
    'no `name`',
    '`robots` goes with',
    '`depth`',
    'a whole URL',
  ])
    expect(stderr).toContain(words);
});

import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { service } from '../service/support.js';
import { project, serve, taskrun } from '../support/index.js';
import { answer, page, READS, redirect, sitemap } from './site.js';

vi.setConfig({ testTimeout: 180_000 });

test('sitemaps give each page once, and one that cannot be read whole does not pass', async () => {
  const other = await serve({ '*': page('Other') });
  const at = (request, ...paths: string[]) => paths.map((path) => `http://${request.headers.host}${path}`);
  const index = (urls: string[]) => sitemap(urls, 'sitemapindex', 'sitemap');
  const site = await serve({
    '/robots.txt': answer(200, 'User-agent: *\nDisallow: /private'),
    '/index.xml': (request) => index(at(request, '/index.xml', '/one.xml.gz', '/two.txt')),
    '/one.xml.gz': (request, response) =>
      void response.end(
        gzipSync(sitemap([...at(request, '/a', '/b?x=1&amp;y=2', '/private'), other.url, 'file:///'])),
      ),
    '/two.txt': (request) => `\ufeff${at(request, '/a#top', '/gone').join('\r\n')}`,
    '/empty.xml': sitemap([]),
    '/cut.xml': (request) => sitemap(at(request, '/a', '/b')).slice(0, -20),
    '/bomb.xml.gz': answer(200, gzipSync(Buffer.alloc(51 * 2 ** 20, ' '), { level: 1 })),
    '/deep.xml': (request) => index(at(request, `/deep.xml?${request.url?.length}${request.url}`)),
    '/away.xml': redirect(other.url),
    '/a': page('A', '/unlisted'),
    '/b': page('B'),
  });
  const troubles = {
    'empty.xml': 'gave no page',
    'cut.xml': 'is cut short',
    'bomb.xml.gz': 'over the limit of 50 MB',
    'deep.xml': 'limit of 5 levels',
    'away.xml': 'redirected to another host',
    'missing.xml': 'HTTP 404',
    a: 'is no sitemap',
  };
  const specs = ['index.xml', ...Object.keys(troubles)].map((name) => [
    `${name}.yaml`,
    `rows: { sitemap: ${site.url}/${name} }\n${READS}`,
  ]);
  const cwd = project({
    ...Object.fromEntries(specs),
    'requests.yaml': `rows: { sitemap: ${site.url}/index.xml, match: /a }
steps: [{ request: "GET \${row.url}", save: reply }]
accept: { field: reply.status, equals: 200 }`,
  });
  const { results, stdout } = await taskrun(['.', '--screenshots', 'off'], { cwd });
  const of = (name: string) => results.filter(({ spec }) => spec === `${name}.yaml`);

  const pages = of('index.xml').map(
    ({ row, status }) => `${String(row?.url).slice(site.url.length)} ${status}`,
  );
  expect(pages.sort()).toEqual(['/a passed', '/b?x=1&y=2 passed', '/gone failed']);
  expect(stdout).toContain(`This page is listed in ${site.url}/two.txt`);
  expect(of('requests').map(({ status, steps }) => [status, steps.length])).toEqual([['passed', 2]]);
  for (const [name, words] of Object.entries(troubles))
    expect(of(name).map(({ error }) => error?.message)).toEqual([expect.stringContaining(words)]);
  expect(other.requests).toEqual([]);
});

test("a caller's vars cannot take a crawl with credentials to another host", async () => {
  const other = await serve({ '*': page('Other') });
  const site = await serve({ '/': page('Home', '/a', other.url), '/a': page('A') });
  const head = `vars: { site: "${site.url}" }\nbrowser: { headers: { x-token: of-the-owner } }\n${READS}`;
  const { run } = await service(
    project({
      'map.yaml': `${head}\nrows: { sitemap: "\${vars.site}/map.xml" }`,
      'follow.yaml': `${head}\nurl: ${site.url}\nfollow: { match: "\${vars.site}/*" }`,
    }),
  );
  expect(await run('map.yaml', { site: other.url })).toMatchObject({ error: { code: 'FORBIDDEN' } });
  expect(await run('follow.yaml', { site: other.url })).toMatchObject({
    status: 'error',
    counts: { passed: 1 },
  });
  expect(other.requests).toEqual([]);
});

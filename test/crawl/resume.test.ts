import { expect, test, vi } from 'vitest';
import { until } from '../batch/desk.js';
import { installRedis, startRedis } from '../batch/redis.js';
import { afterFile } from '../support/cleanup.js';
import { freePort, launch, project, serve, taskrun } from '../support/index.js';
import { crawl, outcomes, page, READS, redirect } from './site.js';

vi.setConfig({ testTimeout: 180_000 });

test('a killed crawl ends with the same pages, and acts on none twice', async () => {
  let hangs = true;
  const site = await serve({
    '/robots.txt': '',
    '/again': redirect('/1'),
    '/like': (_request, _response, body) => (hangs && body === '2' ? undefined : 'Liked'),
    '*': ({ url = '' }) => {
      const n = Number(url.slice(1));
      const button = `<button onclick="fetch('/like', { method: 'POST', body: ${n} })">Like</button>`;
      return page(`Page ${n}`, '/again', `/${Math.min(n + 1, 4)}`) + button;
    },
  });
  const likes = () => site.requests.filter(({ path }) => path === '/like').map(({ body }) => body);
  const cwd = project({
    't.yaml': `url: ${site.url}/1\nfollow: true\nsteps: [{ click: Like }]\n${READS}`,
    'plain.yaml': `url: ${site.url}/1\naccept: { see: Page }`,
  });
  const { child, ended } = launch(['.', '--workers', '1'], { cwd });
  await until(() => likes().includes('2'));
  child.kill('SIGKILL');
  await ended;
  hangs = false;

  // Without the other spec, it goes on in a new folder.
  await taskrun(['t.yaml', '--resume'], { cwd });
  expect(outcomes(cwd)).toEqual(['/1 passed', '/2 error', '/3 passed', '/4 passed']);
  expect(likes()).toEqual(['1', '2', '3', '4']);
  expect(site.requests.filter(({ path }) => path === '/again').length).toBe(1);
});

const lack = installRedis();

test.skipIf(lack && !process.env.CI)('a crawl runs on one worker that alone has the secret', async () => {
  const named = await serve({ '/b': page('B') });
  const site = await serve({
    '/': page('Home', '/a?key=s3cret-k3y', '/old', '/out'),
    '/a': ({ url }) => page(url?.endsWith('s3cret-k3y') ? 'A' : ''),
    '/old': redirect('/'),
    '/out': redirect(`${named.url}/b`),
  });
  const redis = await startRedis(await freePort());
  afterFile(() => redis.stop());
  launch(['worker', '--queue', redis.url, '--workers', '1'], { env: { KEY: 's3cret-k3y' } });
  const spec = `secrets: [KEY]\nurl: ${site.url}\nfollow: { match: [/*, "${named.url}/*"] }\n${READS}`;
  const { code, results } = await crawl(spec, ['--queue', redis.url]);
  expect([code, results.map(({ data }) => data.title).sort()]).toEqual([0, ['A', 'B', 'Home']]);
});

test('a crawl is whole in one shard, and `debug` takes its first page', async () => {
  const site = await serve({ '/': page('Home', '/a'), '/a': page('A') });
  const cwd = project({ 't.yaml': `url: ${site.url}\nfollow: true\n${READS}` });
  const shards = await Promise.all(
    [1, 2].map((index) => taskrun(['t.yaml', '--shard', `${index}/2`, '--out', `out${index}`], { cwd })),
  );
  expect(shards.map(({ results }) => results.length)).toEqual([2, 0]);

  site.requests.length = 0;
  expect((await taskrun(['debug', 't.yaml'], { cwd })).stdout).toContain('the checks hold');
  expect(site.requests.map(({ path }) => path)).toEqual(['/']);
});

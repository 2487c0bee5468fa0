import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { describe, expect, test, vi } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { freePort, launch, project, serve, taskrun } from '../support/index.js';
import { startStandInModel, yes } from '../support/stand-in-model.js';
import { items, openDesk, outcomes, until } from './desk.js';
import { installRedis, startRedis } from './redis.js';

vi.setConfig({ testTimeout: 180_000 });

const lack = installRedis();
if (lack && !process.env.CI) console.warn(`The queue's tests are skipped: ${lack}`);

async function openQueue() {
  const port = await freePort();
  let redis = await startRedis(port);
  afterFile(() => redis.stop());
  const { url } = redis;
  const restart = async () => {
    await redis.stop();
    redis = await startRedis(port);
  };
  const startWorker = async (workers: number, env = {}) => {
    const worker = launch(['worker', '--queue', url, '--workers', String(workers)], { env });
    await until(() => worker.output.stdout.includes('Waiting for tasks'));
    return worker;
  };
  return { url, startWorker, restart };
}

describe.skipIf(lack && !process.env.CI)('the queue', () => {
  test("a killed worker's tasks are done again only where that is safe, and the rate holds across workers", async () => {
    const hangsOnce = (name: string) => (item, count) => (item === name && count === 1 ? null : undefined);
    const once = await openDesk({ onOrder: hangsOnce('sent'), onVisit: hangsOnce('loading') });
    const repeatable = await openDesk({ onOrder: hangsOnce('again') });
    const paced = await openDesk();
    const cwd = project({
      'once/t.yaml': once.spec(),
      'once/items.csv': items('sent', 'loading'),
      'repeatable/t.yaml': repeatable.spec('repeatable: true'),
      'repeatable/items.csv': items('again'),
      'slow/t.yaml': paced.spec('rate: 1/2s'),
      'slow/items.csv': items('a', 'b', 'c'),
    });
    const { url, startWorker } = await openQueue();
    const doomed = await startWorker(3);
    const { ended } = launch(['.', '--queue', url], { cwd });
    await until(() => once.orders.length === 1 && once.visits.length === 2 && repeatable.orders.length === 1);
    doomed.child.kill('SIGKILL');
    const others = await Promise.all([startWorker(2), startWorker(2)]);

    expect((await ended).code).toBe(3);
    expect(outcomes(cwd)).toEqual([
      'a: passed',
      'again: passed',
      'b: passed',
      'c: passed',
      'loading: passed',
      'sent: INTERRUPTED',
    ]);
    expect([once.orders, repeatable.orders]).toEqual([
      ['sent', 'loading'],
      ['again', 'again'],
    ]);
    expect(paced.visits[2].time - paced.visits[0].time).toBeGreaterThan(3000);
    for (const { child } of others) child.kill();
    expect(await Promise.all(others.map((worker) => worker.ended))).toMatchObject([{ code: 0 }, { code: 0 }]);
  });

  test('sub-flows, uploads and secret columns travel out; downloads, screenshots and the lock travel back', async () => {
    const site = await serve({
      '/': '<form method=post action=/send enctype=multipart/form-data><input type=file name=f aria-label=Scan><input name=p aria-label=PIN><input name=k aria-label=Key><button>Send</button></form>',
      '/send': '<p>Your scan has been received.</p><a href=/receipt download=receipt.txt>Receipt</a>',
      '/receipt': (_request, response) =>
        void response.writeHead(200, { 'content-type': 'text/plain' }).end('Paid'),
    });
    const model = await startStandInModel(yes('Your scan has been received.'));
    afterFile(model.close);
    const cwd = project({
      'taskrun.config.yaml': `model: { name: stand-in, baseUrl: "${model.settings.baseUrl}" }`,
      'scans/ann.txt': 'the scan of Ann',
      'flows/_send.yaml': `steps:
        - { upload: Scan, with: "../scans/\${vars.who}.txt" }
        - { fill: PIN, with: "\${row.pin}" }
        - { fill: Key, with: "\${secrets.KEY}" }
        - click: Send`,
      't.yaml': `url: ${site.url}
rows: [{ name: ann, pin: 48213377 }]
secrets: [KEY, row.pin]
steps:
  - { use: flows/_send.yaml, vars: { who: "\${row.name}" } }
  - verify: The scan arrived
  - { download: Receipt, save: receipt }
accept: { field: receipt.text, equals: Paid }`,
    });
    const { url, startWorker } = await openQueue();
    const run = () => taskrun(['t.yaml', '--queue', url], { cwd });
    const keyless = await startWorker(1);
    expect(await run()).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('KEY is not set on a worker'),
    });
    keyless.child.kill();
    await keyless.ended;

    await startWorker(1, { KEY: 'k3y-of-the-worker' });
    const monitor = new Redis(url, { monitor: true });
    afterFile(() => monitor.disconnect());
    let traffic = '';
    monitor.on('monitor', (_time, words) => (traffic += words.join(' ').replaceAll('\\x00', '')));
    const { code, stdout, dir, results } = await run();
    expect(code, stdout).toBe(0);
    expect(site.requests.find(({ path }) => path === '/send').body).toMatch(
      /ann\.txt.*the scan of Ann.*48213377.*k3y-of-the-worker/s,
    );
    expect(traffic).toContain('task.started');
    expect(traffic).not.toMatch(/48213377|k3y-of-the-worker/);
    const [{ data, steps }] = results;
    expect(data.receipt.path).toContain(dir);
    expect(readFileSync(data.receipt.path, 'utf8')).toBe('Paid');
    expect(existsSync(join(dir, steps[0].shot.path))).toBe(true);

    expect(readFileSync(join(cwd, 't.lock.json'), 'utf8')).toContain('The scan arrived');
    expect((await run()).results).toMatchObject([{ status: 'passed', model: { calls: 0 } }]);
  });

  test('a Redis that restarts with nothing loses no task, and repeats none', async () => {
    const held = [];
    const desk = await openDesk({
      onVisit: (item, _count, response) => (item === 'a' ? held.push(response) && null : undefined),
    });
    const cwd = project({ 't.yaml': desk.spec(), 'items.csv': items('a', 'b') });
    const { url, startWorker, restart } = await openQueue();
    await startWorker(1);
    const { ended } = launch(['t.yaml', '--queue', url], { cwd });
    await until(() => held.length === 1);
    await restart();
    held[0].writeHead(302, { location: '/?item=later' }).end();
    expect((await ended).code).toBe(0);
    expect(desk.orders).toEqual(['a', 'b']);
  });

  test('Ctrl-C reaches the workers, and what waited on the queue is never started', async () => {
    const desk = await openDesk({ onOrder: (item) => (item === 'a' ? null : undefined) });
    const cwd = project({ 't.yaml': desk.spec(), 'items.csv': items('a', 'b') });
    const { url, startWorker } = await openQueue();
    await startWorker(1);
    const { child, ended } = launch(['t.yaml', '--queue', url], { cwd });
    await until(() => desk.orders.length === 1);
    child.kill('SIGINT');
    expect((await ended).code).toBe(130);
    expect(outcomes(cwd)).toEqual(['a: INTERRUPTED', 'b: skipped']);
    expect((await taskrun(['t.yaml', '--queue', url, '--resume'], { cwd })).code).toBe(3);
    expect(desk.orders).toEqual(['a', 'b']);
  });
});

test('a Redis that is not there is named, without its password', async () => {
  const host = `127.0.0.1:${await freePort()}`;
  const cwd = project({ 't.yaml': 'url: about:blank\naccept: { url: blank }' });
  const { code, stderr } = await taskrun(['t.yaml', '--queue', `redis://:hunter2@${host}`], { cwd });
  expect([code, stderr]).toEqual([3, expect.stringContaining(`Cannot use the Redis at ${host}`)]);
  expect(stderr).not.toContain('hunter2');
});

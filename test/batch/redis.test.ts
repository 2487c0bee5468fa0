import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { describe, expect, test, vi } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { freePort, launch, project, taskrun } from '../support/index.js';
import { items, openDesk, outcomes, until } from './desk.js';
import { installRedis, startRedis } from './redis.js';

vi.setConfig({ testTimeout: 120_000 });

const RESTRICTED = '~taskrun:* +@all -@dangerous';
const SLOTS = 16_384;

async function openRedis(more: string[] = []) {
  const port = await freePort();
  const { url, server, stop } = await startRedis(port, more);
  const admin = new Redis(url).on('error', () => {});
  afterFile(() => {
    admin.disconnect();
    return stop();
  });
  const asUser = async (rules: string) => {
    await admin.call('ACL', 'SETUSER', 'ann', 'on', '>hunter2', ...rules.split(' '));
    return url.replace('//', '//ann:hunter2@');
  };
  return { url, port, server, admin, asUser };
}

async function openCluster(size: number) {
  const nodes = [];
  for (let index = 0; index < size; index++) {
    const bus = String(await freePort());
    const node = await openRedis(['--cluster-enabled', 'yes', '--cluster-port', bus, '--dir', project()]);
    const slots = Array.from({ length: SLOTS / size }, (_, slot) => (index * SLOTS) / size + slot);
    await node.admin.call('CLUSTER', ['ADDSLOTS', ...slots]);
    await nodes[0]?.admin.call('CLUSTER', 'MEET', '127.0.0.1', node.port, bus);
    nodes.push(node);
  }
  for (const { admin } of nodes) await until(async () => /state:ok/.test(await admin.cluster('INFO')));
  return nodes;
}

async function startWorker(url: string) {
  const worker = launch(['worker', '--queue', url, '--workers', '1']);
  await until(() => worker.output.stdout.includes('Waiting for tasks') || worker.child.exitCode);
  return worker;
}

const restricted = async (nodes) => (await Promise.all(nodes.map(({ asUser }) => asUser(RESTRICTED))))[0];
const blank = () => project({ 't.yaml': 'url: about:blank\naccept: { url: blank }' });

describe.skipIf(installRedis() && !process.env.CI).concurrent('a Redis', () => {
  test.for([
    ['under a restricted user', async () => restricted([await openRedis()])],
    ['that is a cluster of one node', async () => (await openCluster(1))[0].url],
    ['that is a cluster of two, under a restricted user', async () => restricted(await openCluster(2))],
  ] as const)('%s serves a run', async ([, open]) => {
    const [url, desk] = await Promise.all([open(), openDesk()]);
    const cwd = project({ 't.yaml': desk.spec(), 'items.csv': items('a', 'b') });
    const worker = await startWorker(url);
    expect(await taskrun(['t.yaml', '--queue', url], { cwd })).toMatchObject({ code: 0, stderr: '' });
    expect(desk.orders).toEqual(['a', 'b']);
    worker.child.kill();
    expect(await worker.ended).toMatchObject({ code: 0, stderr: expect.stringMatching(/^\nFinishing.*\n$/) });
  });

  test.for(['~* +@all -@scripting', '~other:* +@all', '~* +@all -@stream'])(
    'whose user has only %s ends the worker and the run, and says what is needed',
    async (rules) => {
      const url = await (await openRedis()).asUser(rules);
      for (const args of [['worker'], ['t.yaml']]) {
        const { code, stdout, stderr } = await taskrun([...args, '--queue', url], { cwd: blank() });
        expect([code, stderr]).toEqual([3, expect.stringContaining(RESTRICTED)]);
        expect(stdout + stderr).not.toContain('hunter2');
      }
    },
  );

  test('that goes silent ends a run with its reports; a worker outlasts it, and nothing is ordered twice', async () => {
    const { url, server } = await openRedis();
    const desk = await openDesk({ onOrder: (item) => void (item === 'b' && server.kill('SIGSTOP')) });
    const cwd = project({ 't.yaml': desk.spec(), 'items.csv': items('a', 'b', 'c') });
    await startWorker(url);
    const silent = launch(['t.yaml', '--queue', url], { cwd });
    await until(() => desk.orders.length === 2);
    const late = await taskrun(['t.yaml', '--queue', url], { cwd: blank() });
    for (const { code, stderr } of [late, await silent.ended])
      expect([code, stderr]).toEqual([3, expect.stringContaining('no answer')]);
    expect(readFileSync(join(cwd, 'reports/latest/junit.xml'), 'utf8')).toContain('No result for 2 of 3');

    server.kill('SIGCONT');
    await taskrun(['t.yaml', '--queue', url, '--resume'], { cwd });
    expect(outcomes(cwd)).toEqual(['a: passed', 'b: INTERRUPTED', 'c: passed']);
    expect(desk.orders).toEqual(['a', 'b', 'c']);
  });

  test('that is silent holds neither a run nor a worker that is asked to end', async () => {
    const [{ url, server }, desk] = await Promise.all([openRedis(), openDesk({ onOrder: () => null })]);
    const cwd = project({ 't.yaml': desk.spec(), 'items.csv': items('a') });
    const busy = await startWorker(url);
    const run = launch(['t.yaml', '--queue', url], { cwd });
    await until(() => desk.orders.length === 1);
    const idle = await startWorker(url);
    server.kill('SIGSTOP');
    for (const { child } of [run, busy, idle]) child.kill();
    expect(await Promise.all([run, busy, idle].map(({ ended }) => ended))).toMatchObject([
      { code: 3, stderr: expect.stringMatching(/no answer for \ds/) },
      { code: 3 },
      { code: 0 },
    ]);
    expect(readFileSync(join(cwd, 'reports/latest/junit.xml'), 'utf8')).toContain('No result for 1 of 1');
  });
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { validate } from '../../src/index.js';
import { shardFilter, taskListOf } from '../../src/run/pool/backlog.js';
import { launch, project, taskrun } from '../support/index.js';
import { items, linesOf, openDesk, until } from './desk.js';

const read = (cwd: string, file: string) => readFileSync(join(cwd, 'reports/latest', file), 'utf8');

test('each task is done n times, the flaky one is named, and only its failure is rerun', async () => {
  const desk = await openDesk({
    onOrder: (item, count) => (item === 'broken' || (item === 'flaky' && count === 2) ? 'No' : undefined),
  });
  const spec = desk.spec('output: { from: reply, file: replies.csv }');
  const cwd = project({ 't.yaml': spec, 'items.csv': items('fine', 'flaky', 'broken') });
  const run = (...args: string[]) => taskrun(['t.yaml', ...args], { cwd });

  const first = await run('--repeat-each', '2', '--workers', '2');
  expect(first.code).toBe(1);
  expect(first.stdout).toContain('Running 6 tasks');
  expect(first.stdout).toMatch(
    /1 task did not always end alike:\n.*\[item: flaky\] {2}t\.yaml: 1 failed, 1 passed\nReport/,
  );
  expect(desk.orders.slice(0, 3).sort()).toEqual(['broken', 'fine', 'flaky']);
  expect(desk.orders).toHaveLength(6);
  const names = read(cwd, 'junit.xml').match(/(?<=<testcase name=")[^"]*/g);
  expect(new Set(names).size).toBe(6);
  expect(names).toContain('t [item: flaky] (repeat 2)');
  const lines = (file: string) => read(cwd, file).slice(1).trim().split('\r\n').sort();
  expect(lines('data/t.csv')).toEqual([
    'fine,Ordered fine,1',
    'fine,Ordered fine,2',
    'flaky,Ordered flaky,1',
    'item,reply,repeat',
  ]);
  expect(lines('replies.csv')).toEqual(['fine,Ordered fine', 'flaky,Ordered flaky', 'item,reply']);

  for (const other of [[], ['--repeat-each', '3']])
    expect(await run('--resume', ...other)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('with --repeat-each 2'),
    });
  await run('--rerun-failed', '--repeat-each', '2');
  expect(desk.orders.slice(6).sort()).toEqual(['broken', 'broken', 'flaky']);
});

test('repeats of one task never overlap, and a resume does none of them twice', async () => {
  const desk = await openDesk({ onOrder: (_, count) => (count === 2 ? null : undefined) });
  const cwd = project({ 't.yaml': desk.spec(), 'items.csv': 'item,note\na,\n' });
  const args = ['t.yaml', '--repeat-each', '3', '--workers', '3'];
  const first = launch(args, { cwd });
  await until(() => desk.orders.length === 2);
  expect(desk.visits).toHaveLength(2);
  first.child.kill('SIGKILL');
  await first.ended;

  expect((await taskrun([...args, '--resume'], { cwd })).code).toBe(3);
  expect(desk.orders).toHaveLength(3);
  const results = linesOf(cwd, 'results.jsonl').map(({ repeat, status }) => `${repeat} ${status}`);
  expect(results).toEqual(['1 passed', '2 error', '3 passed']);
});

test('shards with repeats are merged, and rows from a repeated spec are not multiplied', async () => {
  const cwd = project({
    'page.html': '<ul><li>a</li><li>b</li></ul>',
    'list.yaml': 'url: page.html\nextract: { names: { from: { css: li }, all: true } }\naccept: { see: a }',
    'each.yaml': 'url: page.html\nrows: { from: list.yaml, field: names }\naccept: { see: "${row.value}" }',
  });
  for (const part of ['1', '2']) {
    const args = [
      'list.yaml',
      'each.yaml',
      '--repeat-each',
      '2',
      '--shard',
      `${part}/2`,
      '--screenshots',
      'off',
    ];
    const { code, stderr } = await taskrun(args, { cwd });
    expect(code, stderr).toBe(0);
  }
  expect((await taskrun(['merge', 'reports'], { cwd })).stdout).toMatch(
    /^6 passed\nNo task ended differently/,
  );
});

test('a count past the limit is refused', async () => {
  const cwd = project({ 't.yaml': 'url: http://localhost\naccept: { see: a }' });
  expect(await taskrun(['t.yaml', '--repeat-each', '1001'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('from 1 to 1000'),
  });
});

test("a row's repeats are dealt to one shard", async () => {
  const cwd = project({
    't.yaml': 'url: http://localhost/${row.item}\nrows: items.csv\naccept: { see: a }',
    'items.csv': items(...'abcdefgh'),
  });
  const [spec] = await validate({ files: ['t.yaml'], cwd });
  const { names, rows } = await taskListOf(spec, 3);
  rows.close();
  const dealt = names.map(shardFilter(spec, [spec], { shard: { index: 1, total: 2 }, dealtBy: 'key' }));
  const first = dealt.slice(0, 8);
  expect(new Set(first).size).toBe(2);
  expect(dealt).toEqual([...first, ...first, ...first]);
});

import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { descendantsOf, survivorsOf } from '../cli/processes.js';
import { launch, project, taskrun } from '../support/index.js';
import { startStandInModel, yes } from '../support/stand-in-model.js';
import { items, linesOf, openDesk, outcomes, until } from './desk.js';

vi.setConfig({ testTimeout: 180_000 });

test('after a kill, nothing that may have been done is done again, and the rest is', async () => {
  const desk = await openDesk({
    onVisit: (item, count) => (item === 'loading' && count === 1 ? null : undefined),
    onOrder: (item, count) => (count > 1 ? undefined : { sent: null, bad: 'Sold out' }[item]),
  });
  const cwd = project({ 't.yaml': desk.spec(), 'items.csv': items('a', 'bad', 'sent', 'loading', 'b') });
  const again = (...args: string[]) => taskrun(['t.yaml', ...args], { cwd });
  const write = (file: string, text: string) => writeFileSync(join(cwd, file), text);
  const first = launch(['t.yaml', '--workers', '2'], { cwd });
  await until(() => desk.orders.includes('sent') && desk.visits.length === 4 && outcomes(cwd).length === 2);

  expect(await again('--resume')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`process ${first.child.pid}`),
  });
  const browser = descendantsOf(first.child.pid);
  expect(browser).not.toEqual([]);
  first.child.kill('SIGKILL');
  await first.ended;
  await until(() => survivorsOf(browser).length === 0);
  for (const file of ['results.jsonl', 'events.jsonl', 'marks.jsonl'])
    appendFileSync(join(cwd, 'reports/latest', file), '{"id":"to');
  rmSync(join(cwd, 'reports/latest/data/t.jsonl'));

  write('t.yaml', desk.spec('failIf: { see: Oops }'));
  expect(await again('--resume')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('t.yaml has changed'),
  });
  write('t.yaml', `# Slower.\n${desk.spec('rate: 50/s')}`);
  write('items.csv', 'Item;\r\nnew;\r\nb;\r\nloading;\r\nsent;\r\nbad;\r\na;\r\n');
  const racers = await Promise.all([again('--resume'), again('--resume')]);
  expect(racers.map(({ code }) => code)).toContain(1);
  const passes = ['a: passed', 'b: passed', 'loading: passed', 'new: passed'];
  expect(outcomes(cwd)).toEqual([...passes, 'bad: CHECK_FAILED', 'sent: INTERRUPTED'].sort());
  expect(desk.orders.toSorted()).toEqual(['a', 'b', 'bad', 'loading', 'new', 'sent']);
  expect(linesOf(cwd, 'data/t.jsonl')).toHaveLength(4);
  expect(linesOf(cwd, 'events.jsonl').at(-1).summary.counts).toEqual({
    passed: 4,
    failed: 1,
    error: 1,
    skipped: 0,
  });

  expect(await again('--rerun-failed')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Not run again: 1 task'),
  });
  expect(desk.orders.slice(6)).toEqual(['bad']);
  expect(linesOf(cwd, 'replaced.jsonl')).toMatchObject([{ row: { item: 'bad' }, status: 'failed' }]);

  write('t.yaml', desk.spec('repeatable: true'));
  expect((await again('--resume')).code).toBe(0);
  expect(desk.orders.slice(7)).toEqual(['sent']);
  expect(readFileSync(join(cwd, 'reports/latest/junit.xml'), 'utf8')).toContain(
    'tests="6" failures="0" errors="0"',
  );
});

test('a kill does not lose what the model was paid for', async () => {
  const desk = await openDesk({ onVisit: (item) => (item === 'b' ? null : undefined) });
  const model = await startStandInModel(yes('Ordered a'));
  const cwd = project({ 't.yaml': desk.spec(), 'items.csv': items('a', 'b') });
  const { env } = model;
  const { child, ended } = launch(['t.yaml', '--workers', '1'], { cwd, env });
  await until(() => desk.visits.length === 2);
  child.kill('SIGKILL');
  await Promise.all([ended, model.close()]);
  expect(readFileSync(join(cwd, 't.lock.json'), 'utf8')).toContain('click Order');
});

test('with no run to continue, nothing runs', async () => {
  const cwd = project({ 't.yaml': 'url: about:blank\naccept: { url: blank }' });
  expect(await taskrun(['t.yaml', '--resume'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no run'),
  });
  expect(existsSync(join(cwd, 'reports'))).toBe(false);
});

test('shards do each task once, and merge only when all are there and fit', async () => {
  const desk = await openDesk();
  const files = { 't.yaml': desk.spec().replace(desk.url, '${vars.site}'), 'items.csv': items(...'abcdef') };
  const shard = (part: string, more = {}) =>
    taskrun(['t.yaml', '--shard', part, '--var', `site=${desk.url}`], {
      cwd: project({ ...files, ...more }),
    });
  const [one, two] = await Promise.all([shard('1/2'), shard('2/2', { 'items.csv': items(...'fedcba') })]);
  expect(desk.orders.toSorted()).toEqual([...'abcdef']);
  expect(Math.min(one.results.length, two.results.length)).toBeGreaterThan(0);

  const merged = await taskrun(['merge', one.dir, join(two.dir, '../..')]);
  expect(merged).toMatchObject({ code: 0, stdout: expect.stringContaining('6 passed') });
  expect(readFileSync(join(merged.dir, 'data/t.jsonl'), 'utf8').trim().split('\n')).toHaveLength(6);
  const shots = merged.results.flatMap(({ steps }) => steps.flatMap(({ shot }) => shot?.path ?? []));
  expect(new Set(shots.map((path) => existsSync(join(merged.dir, path))))).toEqual(new Set([true]));

  const refusal = async (...dirs: string[]) => (await taskrun(['merge', ...dirs])).stderr;
  expect(await refusal(two.dir)).toContain('Shard 1/2 is missing');
  expect(await refusal(one.dir, one.dir)).toContain('both shard 1/2');
  expect(await refusal(one.dir, (await shard('2/2', { 'items.csv': items('a') })).dir)).toContain(
    'different rows',
  );
});

// What people do after a crash. Most of it is decided before a browser starts, so one killed run serves them all.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { filesOf } from '../chaos/mistakes.js';
import { launch, project, serve, taskrun } from '../support/index.js';
import { type Desk, items, linesOf, openDesk, outcomes, until } from './desk.js';

const NO_BROWSER = { TASKRUN_BROWSER_PATH: '/no/such/browser' };
const sheet = (...lines: string[]) => `ref,item,note\n${lines.join('\n')}\n`;

let desk: Desk;
let original: string;
let id: string;
let cwd: string;

// The run has done look.yaml and row 1, and is killed while it orders row 2. Row 3 is for the same item as row 1.
beforeAll(async () => {
  desk = await openDesk({ onOrder: (item, count) => (item === 'pear' && count === 1 ? null : undefined) });
  original = project({
    'taskrun.config.yaml': 'out: reports\nworkers: 1',
    'specs/look.yaml': `url: ${desk.url}\naccept: { see: Order }`,
    'specs/order.yaml': desk.spec().replace('steps:\n', 'steps:\n  - use: _ready.yaml\n'),
    'specs/_ready.yaml': 'steps: [{ wait: { see: Order } }]',
    'specs/items.csv': sheet('1,apple,', '2,pear,', '3,apple,'),
  });
  const { child, ended } = launch(['specs'], { cwd: original });
  await until(() => desk.orders.includes('pear'));
  child.kill('SIGKILL');
  await ended;
  [id] = readdirSync(join(original, 'reports/runs'));
});

beforeEach(() => {
  cwd = project();
  cpSync(original, cwd, { recursive: true, verbatimSymlinks: true });
  desk.orders.length = 2;
});

const run = (...args: string[]) => taskrun(args, { cwd });
/** Exit code 3 tells that the run was let through, as far as its browser. */
const dryRun = (...args: string[]) => taskrun(args, { cwd, env: NO_BROWSER });
const write = (file: string, text: string) => writeFileSync(join(cwd, file), text);
const refusal = (text: string | RegExp) => ({ code: 2, stderr: expect.stringMatching(text) });
const byRef = () =>
  linesOf(cwd, 'results.jsonl')
    .flatMap(({ row, status, error }) => (row ? `${row.ref}: ${error?.code ?? status}` : []))
    .sort();
const ALL = ['1: passed', '2: INTERRUPTED', '3: passed'];

test('a forgotten --resume is refused, whatever else has changed, until --fresh gives the run up', async () => {
  expect(await run('specs')).toMatchObject(refusal(new RegExp(`${id}.*2 rows[^]*--resume`)));
  write('specs/order.yaml', desk.spec('failIf: { see: Oops }'));
  write('copy.csv', items('apple', 'kiwi'));
  expect(await run('specs/order.yaml', '--rows', 'copy.csv')).toMatchObject(refusal('--resume'));
  expect(desk.orders).toHaveLength(2);

  expect((await dryRun('specs', '--fresh')).code).toBe(3);
  expect((await run('clean', '--keep', '0')).stdout).toContain('1 deleted, 1 kept');
});

test('rows stay the same when the sheet is sorted, noted and given a column, and the spec is named alone', async () => {
  write('specs/items.csv', 'checked,note,item,ref\nno,,apple,3\nno,ask,pear,2\nyes,done,apple,1\n');
  const { stdout, dir, results } = await run('./specs/order.yaml', '--resume');
  expect(stdout).toContain(`Continuing run ${id} in run`);
  expect(byRef()).toEqual(ALL);
  expect(desk.orders).toEqual(['apple', 'pear', 'apple']);
  const shots = results.flatMap(({ steps }) => steps.flatMap(({ shot }) => shot?.path ?? []));
  expect(new Set(shots.map((path) => existsSync(join(dir, path))))).toEqual(new Set([true]));

  expect((await dryRun('specs', '--resume')).code).toBe(3);
  expect(linesOf(cwd, 'results.jsonl')).toHaveLength(4);
});

test('a row that was acting at the kill, and is gone from the sheet, is warned of', async () => {
  write('specs/items.csv', sheet('1,apple,'));
  const { stdout, stderr } = await run('specs', '--resume');
  expect(stdout + stderr).toContain('no longer has 1 row that had begun to act');
  expect(desk.orders).toHaveLength(2);
});

test('--rerun-failed warns of a failed row that is gone from the sheet', async () => {
  const spec = `url: ${desk.url}/?item=\${row.item}\nrows: items.csv\naccept: { that: $row.item = 'tea' }`;
  const own = project({ 'a.yaml': spec, 'items.csv': items('tea', 'fig') });
  expect((await taskrun(['a.yaml'], { cwd: own })).code).toBe(1);
  writeFileSync(join(own, 'items.csv'), items('tea'));
  const { stdout, stderr } = await taskrun(['a.yaml', '--rerun-failed'], { cwd: own });
  expect(stdout + stderr).toContain('no longer has 1 row that had not passed');
});

test('the run is found from another folder, and through a link', async () => {
  mkdirSync(join(cwd, 'desk'));
  symlinkSync('../specs', join(cwd, 'desk/jobs'), 'junction');
  const there = (...args: string[]) =>
    taskrun(['jobs/order.yaml', ...args], { cwd: join(cwd, 'desk'), env: NO_BROWSER });
  expect(await there()).toMatchObject(refusal(id));
  expect((await there('--resume')).code).toBe(3);
  expect(linesOf(cwd, 'results.jsonl')).toMatchObject([{ spec: 'jobs/order.yaml', row: { ref: '1' } }]);
  expect(linesOf(cwd, 'marks.jsonl')).toHaveLength(2);
});

test('what a later run did with the rows that were left stands, and clean keeps both', async () => {
  write('left.csv', sheet('3,apple,'));
  const later = await run('specs/order.yaml', '--rows', 'left.csv');
  expect(later).toMatchObject({ code: 0, stdout: expect.stringMatching(`${id}.*unfinished.*--resume`) });
  expect((await run('clean', '--keep', '0')).stdout).toMatch(/0 deleted[\s\S]*--unfinished/);

  expect((await run('specs', '--resume')).stdout).toContain(`Continuing runs ${id}, `);
  expect(byRef()).toEqual(ALL);
  expect(desk.orders).toEqual(['apple', 'pear', 'apple']);
});

test("another file that orders the same things is not taken for this run's rows", async () => {
  write('next.csv', sheet('8,apple,', '9,pear,'));
  expect(await run('specs/order.yaml', '--rows', 'next.csv', '--resume')).toMatchObject(
    refusal('That run read specs/items.csv'),
  );
});

test('a run with every file emptied blocks its own specs and no other, until it is cleaned away', async () => {
  const dir = join(cwd, 'reports/runs', id);
  for (const name of filesOf(dir).filter((each) => !each.startsWith('owners'))) truncateSync(join(dir, name));
  expect(await run('specs/order.yaml')).toMatchObject(refusal('plan.json is damaged'));
  expect(await run('specs/order.yaml', '--resume')).toMatchObject(refusal('plan.json is damaged'));
  write('specs/other.yaml', desk.spec());
  expect((await dryRun('specs/other.yaml')).code).toBe(3);
  expect((await dryRun('specs/other.yaml', '--resume')).code).toBe(3);

  expect((await run('clean', '--keep', '0')).stdout).toContain('0 deleted');
  expect((await run('clean', '--keep', '0', '--unfinished')).stdout).toContain('2 deleted');
});

test('a run of a newer version is not written over', async () => {
  write(`reports/runs/${id}/run.json`, '{"version":99}');
  expect(await run('specs', '--resume')).toMatchObject(refusal('format version 99'));
});

test('retries that were used before a kill stay used, and are all reported', async () => {
  const shop = await openDesk({ onOrder: (_, count) => (count === 3 ? null : 'Sold out') });
  cwd = project({
    't.yaml': shop.spec('repeatable: true\nretries: 2'),
    'items.csv': items('a'),
  });
  const { child, ended } = launch(['t.yaml'], { cwd });
  await until(() => shop.orders.length === 3);
  child.kill('SIGKILL');
  await ended;

  await run('t.yaml', '--resume');
  expect(shop.orders).toHaveLength(4);
  expect(outcomes(cwd)).toEqual(['a: CHECK_FAILED']);
  expect(readFileSync(join(cwd, 'reports/latest/junit.xml'), 'utf8').match(/<rerunFailure/g)).toHaveLength(2);
});

test('a row stays in its shard when a column that the spec does not use is edited', async () => {
  const dealt = async (note: string) => {
    write('many.csv', sheet(...[...'abcdefgh'].map((item, n) => `${n},${item},${note}`)));
    const args = ['specs/order.yaml', '--rows', 'many.csv', '--shard', '1/2', '--out', note];
    const lines = readFileSync(join((await dryRun(...args)).dir, 'tasks.jsonl'), 'utf8')
      .trim()
      .split('\n');
    return lines.map((line) => JSON.parse(line).key);
  };
  expect(await dealt('after')).toEqual(await dealt('before'));
});

test('rows that come from another spec are guarded and resumed too', async () => {
  const shop = await openDesk({ onOrder: (item) => (item === 'b' ? null : undefined) });
  const list = await serve({ '/': '<li>a</li><li>b</li><li>c</li>' });
  cwd = project({
    'list.yaml': `url: ${list.url}\nextract: { all: { each: { css: li }, fields: { item: { css: ":scope" } } } }\naccept: { see: a }`,
    't.yaml': shop.spec().replace('items.csv', '{ from: list.yaml, field: all }'),
  });
  const { child, ended } = launch(['t.yaml', '--workers', '1'], { cwd });
  await until(() => shop.orders.includes('b') || child.exitCode !== null);
  child.kill('SIGKILL');
  expect(await ended).toMatchObject({ code: null });

  expect(await run('t.yaml')).toMatchObject(refusal('2 rows of t.yaml'));
  await run('t.yaml', '--resume');
  expect(shop.orders).toEqual(['a', 'b', 'c']);
  expect(outcomes(cwd)).toEqual(['a: passed', 'b: INTERRUPTED', 'c: passed', 'undefined: passed']);
});

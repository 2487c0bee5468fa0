import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { releasedProject } from '../released/project.js';
import { taskrun } from '../support/index.js';
import { ORDER, shop, snapshot, statuses } from './shop.js';

const atLeast = (size) => `${ORDER}accept: { field: order.body.size, min: ${size} }\n`;

test('a looser check passes stored tasks, and --rerun-failed does only the rest', async () => {
  const { run, recheck, edit, read, orders } = await shop(
    `${atLeast(6)}output: { from: order.body, file: orders.csv }\n`,
    {
      'items.csv': 'item\nfig\npear\nbanana\nbad\n',
    },
  );
  const first = await run();
  expect(statuses(first)).toBe('failed failed passed failed');
  const before = snapshot(first.dir);

  edit('min: 6', 'min: 4');
  const second = await recheck('--junit', 'junit.xml');
  expect(statuses(second)).toBe('failed passed passed failed');
  expect(second.code).toBe(1);
  expect(second.stdout).toMatch(/Rechecked 3 tasks of run \S+ Pass now: 1\. Left as they were: 1\./);
  expect(second.results[0].error.expected).toContain('4');
  expect(second.results[3]).toEqual(first.results[3]);
  for (const file of ['orders.csv', 'data/spec.csv'])
    expect(read(`reports/latest/${file}`)).toMatch(/pear[\s\S]*banana/);
  expect(read('junit.xml')).toContain('failures="2"');

  await run('--resume');
  expect(orders).toHaveLength(4);
  await run('--rerun-failed');
  expect(orders.slice(4)).toEqual(['fig', 'bad']);
  expect(snapshot(first.dir)).toEqual(before);
});

test('a killed run is rechecked and resumed, and no row is done twice', async () => {
  const { start, run, recheck, edit, orders } = await shop(atLeast(3), {
    'items.csv': 'item\nfig\npear\nhang\nlime\n',
  });
  const { child, ended } = start('spec.yaml');
  await vi.waitUntil(() => orders.includes('hang'), 20_000);
  expect(await recheck()).toMatchObject({ code: 2, stderr: expect.stringContaining('still going') });
  child.kill('SIGKILL');
  await ended;
  expect((await run('--resume', '--dry-run')).stdout).toMatch(
    /^spec.yaml {2}{"item":"lime"}\n.*1 task that had begun to act/,
  );

  edit('min: 3', 'min: 4');
  const again = await recheck();
  expect(statuses(again)).toBe('failed passed');
  expect(again.stdout).toContain('no result for 2 tasks');
  expect((await run()).code).toBe(2);
  expect((await run('--resume')).stdout).toContain('2 passed');
  expect(orders).toEqual(['fig', 'pear', 'hang', 'lime']);
});

test('a var may change if only checks use it, and other changes are refused', async () => {
  const spec = `vars: { least: 6, note: a }\n${atLeast('"${vars.least}"').replace(' }, save', ', echo: "${vars.note}" }, save')}`;
  const { run, recheck, edit } = await shop(spec);
  expect(await recheck()).toMatchObject({ code: 2, stderr: expect.stringContaining('Run it first') });
  await run('--repeat-each', '2');
  const again = await recheck('--var', 'least=3');
  expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining('6 passed') });
  const refusal = { code: 2, dir: undefined, stderr: expect.stringContaining('more than the checks') };
  expect(await recheck('--var', 'note=b')).toMatchObject(refusal);
  edit('POST /order', 'PUT /order');
  expect(await recheck()).toMatchObject(refusal);
});

test('a check on another column is refused once the rows have changed too', async () => {
  const { cwd, run, recheck, edit } = await shop(atLeast(1), {
    'items.csv': 'item,Least Size\nfig,4\npear,4\n',
  });
  await run();
  edit('min: 1', 'min: "${row.leastSize}"');
  writeFileSync(join(cwd, 'items.csv'), 'item,Least Size\nfig,3\npear,4\n');
  expect(await recheck()).toMatchObject({ code: 2, stderr: expect.stringContaining('Put the rows back') });
  edit('fig,3', 'fig,4', 'items.csv');
  expect(statuses(await recheck())).toBe('failed passed');
});

test('setup and teardown keep their results, and a setup value that was not kept is not judged', async () => {
  const hook = (item) =>
    `steps: [{ request: POST /order, json: { item: ${item} }, save: ${item} }]\naccept: { field: ${item} }\n`;
  const { run, recheck, edit, orders } = await shop(atLeast(4), {
    'taskrun.config.yaml': 'setup: _up.yaml\nteardown: _down.yaml\n',
    '_up.yaml': hook('opening'),
    '_down.yaml': hook('closing'),
    'items.csv': 'item\nfig\n',
  });
  await run();
  edit('min: 4', 'min: 3');
  expect((await recheck()).results.map(({ hook, status }) => `${hook} ${status}`).sort()).toEqual([
    'setup passed',
    'teardown passed',
    'undefined passed',
  ]);
  expect((await run('--rerun-failed')).code).toBe(0);
  expect(orders).toEqual(['opening', 'fig', 'closing']);
  edit('min: 3', 'max: "${setup.opening.body.size}"');
  expect(await recheck()).toMatchObject({ code: 3, stdout: expect.stringContaining('did not keep') });
});

test('a released run is rechecked unchanged first, and then by edited checks', async () => {
  const { cwd } = releasedProject('finished');
  const command = (...args: string[]) =>
    taskrun([...args, 'order.yaml', '--shard', '2/2'], { cwd, env: { DESK: 'http://127.0.0.1:9' } });
  const file = join(cwd, 'order.yaml');
  const spec = readFileSync(file, 'utf8');
  const edited = spec.replace(/accept: .*/, 'accept: { field: reply, contains: lime }');
  writeFileSync(file, edited);
  expect(await command('recheck')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('recheck it once'),
  });
  writeFileSync(file, spec);
  expect(statuses(await command('recheck'))).toBe('passed passed passed');
  writeFileSync(file, edited);
  expect(statuses(await command('recheck'))).toBe('failed failed passed');
  expect((await command('--resume', '--dry-run')).stdout).toContain('Would run 0 tasks. Done already: 3.');
});

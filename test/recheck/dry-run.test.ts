import { expect, test } from 'vitest';
import { ORDER, shop, snapshot } from './shop.js';

const SPEC = `${ORDER}accept: { field: order.body.size, min: 4 }\n`;
const tasksIn = ({ stdout }) => stdout.split('\n').filter((line) => line.startsWith('spec.yaml  '));

test('rows are listed as read, with secrets masked, and nothing is started', async () => {
  const { cwd, run, start, site } = await shop(SPEC, {
    'other.csv': 'item,password\n007,tr0ub4dor\n"a\u00a0b tr0ub4dor",\n',
    'next.yaml':
      'rows: { from: spec.yaml, field: order.body }\nsteps: [{ request: GET /, save: page }]\naccept: { field: page }\n',
    '_up.yaml': 'steps: [{ request: GET /, save: page }]\naccept: { field: page }\n',
    'taskrun.config.yaml': 'setup: _up.yaml\n',
  });
  const before = snapshot(cwd);
  expect(await run('--dry-run', '--rows', 'other.csv', '--junit', 'junit.xml')).toMatchObject({
    code: 0,
    stdout: `spec.yaml  {"item":"007","password":"[secret]"}
spec.yaml  {"item":"a\\u00a0b [secret]","password":""}
The setup, _up.yaml, would run first.
Would run 2 tasks. Nothing was started.
`,
  });
  const shard = async (part) => tasksIn(await run('--dry-run', '--shard', part, '--repeat-each', '2'));
  const both = [...(await shard('1/2')), ...(await shard('2/2'))];
  expect([both.length, new Set(both).size]).toEqual([6, 6]);
  const chained = await start('next.yaml', '--dry-run').ended;
  expect(chained.stdout + chained.stderr).toContain('known only during the run');
  expect(site.requests).toEqual([]);
  expect(snapshot(cwd)).toEqual(before);
});

test('it shows what a resume would do, and leaves every report as it is', async () => {
  const { cwd, run } = await shop(SPEC);
  await run('--junit', 'junit.xml');
  const before = snapshot(cwd);
  const dry = (...args: string[]) => run('--dry-run', '--junit', 'junit.xml', ...args);
  expect(tasksIn(await dry('--rerun-failed'))).toEqual(['spec.yaml  {"item":"fig"}']);
  expect((await dry('--resume')).stdout).toBe('Would run 0 tasks. Done already: 3. Nothing was started.\n');
  expect((await dry('--no-such-option')).code).toBe(2);
  expect(snapshot(cwd)).toEqual(before);
});

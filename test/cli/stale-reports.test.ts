import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../batch/desk.js';
import { passed, record } from '../report/sample.js';
import { launch, project, taskrun } from '../support/index.js';
import { seeing } from './specs.js';

const NO_BROWSER = { TASKRUN_BROWSER_PATH: '/no/such/browser' };

async function afterGreenRun() {
  const cwd = project({
    'taskrun.config.yaml': 'out: out',
    'a.yaml': seeing('http://127.0.0.1/', 'Hello'),
    'misspelt.yaml': 'url: http://127.0.0.1/\nsteps: [{ clik: Save }]\naccept: { see: Saved }',
  });
  await record(join(cwd, 'out'), [passed()], { junit: join(cwd, 'j.xml') });
  const read = (file: string) => (existsSync(join(cwd, file)) ? readFileSync(join(cwd, file), 'utf8') : '');
  expect(read('out/latest/junit.xml')).toContain('errors="0"');
  return { cwd, read };
}

test.each([
  [['misspelt.yaml'], 'clik'],
  [['gone.yaml'], 'no file'],
  [['spces'], 'spces'],
  [['a.yaml', '--workers', 'many'], 'whole number'],
  [['run', 'a.yaml', '--wrokers'], 'wrokers'],
  [['a.yaml', '--resume'], 'no run of these specs'],
  [['merge', 'nowhere'], 'nowhere'],
  [['do', 'Say hello', '--save', 'a.yaml'], 'exists already'],
])('taskrun %j is refused, and leaves that in place of the last run', async (args, why) => {
  const { cwd, read } = await afterGreenRun();
  expect((await taskrun([...args, '--junit', 'j.xml'], { cwd })).code).toBe(2);
  expect(read('j.xml')).toMatch(new RegExp(`tests="1" failures="0" errors="1"[^]*${why}`));
  expect(existsSync(join(cwd, 'out/latest'))).toBe(false);
});

test.each([
  [['http://ann:Tr0ub4dor-3@127.0.0.1/a.yaml']],
  [['a.yaml', '--qeue=redis://ann:Tr0ub4dor-3@127.0.0.1']],
])('taskrun %j is refused, and the JUnit file does not show the password', async (args) => {
  const cwd = project({ 'a.yaml': seeing('http://127.0.0.1/', 'Hello') });
  expect((await taskrun([...args, '--junit', 'j.xml'], { cwd })).code).toBe(2);
  expect(readFileSync(join(cwd, 'j.xml'), 'utf8')).toContain('ann:[secret]@');
});

test('a run whose browser is missing shows that in both places, and is the one to resume', async () => {
  const { cwd, read } = await afterGreenRun();
  const options = { cwd, env: NO_BROWSER };
  const { code, dir } = await taskrun(['a.yaml', '--junit', 'j.xml', '--out', 'out'], options);
  expect(code).toBe(3);
  for (const file of ['j.xml', 'out/latest/junit.xml'])
    expect(read(file)).toMatch(/errors="1"[\s\S]*\/no\/such\/browser/);
  expect(await taskrun(['a.yaml', '--resume'], options)).toMatchObject({ code: 3 });
  expect(JSON.parse(readFileSync(join(dir, 'run.json'), 'utf8')).done).toBe(0);
});

// The lock is a pipe that nobody writes, which holds the run before it has a folder.
test.skipIf(process.platform === 'win32')(
  'a run that is killed while it loads leaves nothing green',
  async () => {
    const { cwd, read } = await afterGreenRun();
    spawnSync('mkfifo', [join(cwd, 'a.lock.json')]);
    const { child, ended } = launch(['a.yaml', '--junit', 'j.xml'], { cwd });
    await until(() => !existsSync(join(cwd, 'out/latest')));
    child.kill('SIGKILL');
    await ended;
    expect(read('j.xml')).toMatch(/errors="1"[\s\S]*never began/);
  },
);

test.each([
  [['a.yaml', '--help']],
  [['validate', 'misspelt.yaml']],
  [['reprot']],
  [['clean', '--keep', 'all']],
])('taskrun %j asks for no run, and leaves the last one be', async (args) => {
  const { cwd, read } = await afterGreenRun();
  await taskrun(args, { cwd });
  expect(read('out/latest/junit.xml')).toContain('errors="0"');
});

test("a JUnit file under the link is the new run's, and the last run keeps its own", async () => {
  const { cwd, read } = await afterGreenRun();
  const [last] = readdirSync(join(cwd, 'out/runs'));
  await taskrun(['a.yaml', '--junit', 'out/latest/junit.xml'], { cwd, env: NO_BROWSER });
  expect(read('out/latest/junit.xml')).toContain('/no/such/browser');
  expect(read(`out/runs/${last}/junit.xml`)).toContain('errors="0"');
});

test('a config with a syntax error still says where the last run is', async () => {
  const { cwd } = await afterGreenRun();
  writeFileSync(join(cwd, 'taskrun.config.yaml'), 'out: out\nvars: { a: "open\n');
  expect((await taskrun(['a.yaml'], { cwd })).code).toBe(2);
  expect(existsSync(join(cwd, 'out/latest'))).toBe(false);
});

import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { taskrun } from '../support/command.js';
import { project } from '../support/project.js';

const SPEC = 'url: http://127.0.0.1:1/\nsteps: [{ click: Go }]\naccept: { see: Done }';
const LOADER = new URL('../../dist/cli/code-cache/loader.js', import.meta.url);

function withOwnCache(files = {}) {
  const cwd = project({ 'a.yaml': SPEC, ...files });
  const env = { XDG_CACHE_HOME: join(cwd, 'cache') };
  const folder = join(cwd, 'cache/taskrun/code');
  return {
    cwd,
    env,
    folder,
    entry: () =>
      join(
        folder,
        readdirSync(folder).find((name) => name.startsWith('taskrun')),
      ),
    help: () => taskrun(['--help'], { cwd, env }),
    async validate() {
      const { code, stdout, stderr } = await taskrun(['validate', 'a.yaml'], { cwd, env });
      expect({ code, stdout, stderr }).toEqual({ code: 0, stdout: '1 spec is valid.\n', stderr: '' });
    },
  };
}

test('a new kind of command adds to the cache, and a known one leaves it alone', async () => {
  const { help, validate, entry, folder } = withOwnCache();
  await help();
  const afterHelp = statSync(entry());
  await validate();
  const afterValidate = statSync(entry());
  expect(afterValidate.size).toBeGreaterThan(afterHelp.size + 200_000);
  await validate();
  await help();
  expect(statSync(entry()).mtimeMs).toBe(afterValidate.mtimeMs);
  expect(readdirSync(folder)).toHaveLength(1);
});

test.each([
  ['empty', (file) => truncateSync(file, 0)],
  ['truncated', (file) => truncateSync(file, 100_000)],
  ['corrupt', (file) => writeFileSync(file, readFileSync(file).fill(0xff, 5000, 50_000))],
])('an entry that is %s is replaced', async (_, damage) => {
  const { validate, entry } = withOwnCache();
  await validate();
  damage(entry());
  const damaged = readFileSync(entry());
  await validate();
  expect(readFileSync(entry()).equals(damaged)).toBe(false);
});

test('the command works where no cache can be written', async () => {
  const { validate, cwd } = withOwnCache({ cache: 'a file' });
  await validate();
  expect(readFileSync(join(cwd, 'cache'), 'utf8')).toBe('a file');
});

test.skipIf(process.platform === 'win32')('a folder that others can write to is not used', async () => {
  const { help, validate, entry, folder } = withOwnCache();
  await help();
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  const { mtimeMs } = statSync(entry());
  chmodSync(folder, 0o777);
  await validate();
  expect(statSync(entry()).mtimeMs).toBe(mtimeMs);
});

test('the oldest entries are removed', async () => {
  const old = Array.from({ length: 40 }, (_, index) => [`cache/taskrun/code/old-${index}`, '']);
  const { validate, folder, entry } = withOwnCache(Object.fromEntries(old));
  chmodSync(folder, 0o700);
  await validate();
  expect(readdirSync(folder)).toHaveLength(18);
  expect(statSync(entry()).size).toBeGreaterThan(0);
});

/** Loads the source through the cache in a new process, and returns what its function resolves to. */
function resultOf(source, { cwd, env }, time = 1) {
  const file = join(cwd, 'module.cjs');
  writeFileSync(file, source);
  utimesSync(file, time, time);
  const script = `const loader = new (await import('${LOADER}')).CachingLoader();
    process.stdout.write(await loader.load(process.argv[1])());
    loader.save('test');`;
  const options = { env: { ...process.env, ...env }, encoding: 'utf8' as const };
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ['--input-type=module', '-e', script, file],
    options,
  );
  return stdout + stderr;
}

test('a changed file is compiled again, even with the same size', () => {
  const place = withOwnCache();
  expect(resultOf('module.exports = () => "old";', place)).toBe('old');
  expect(readdirSync(place.folder)).toHaveLength(1);
  expect(resultOf('module.exports = () => "new";', place, 2)).toBe('new');
});

test('cached code can import a package, and a script for a page is left as it is', () => {
  const place = withOwnCache();
  const source = `module.exports = async () => (await import("node:path")).posix.sep + ' import("./页.js")';`;
  for (const _ of ['compiled', 'cached']) expect(resultOf(source, place)).toBe('/ import("./页.js")');
});

test('characters outside ASCII keep their meaning', () => {
  const place = withOwnCache();
  const source = `const é = '页😀 \\\\é \\é'; // …
    module.exports = () => é + /^[😀页]+$/u.test('😀页') + /^\\’$/.test('’');`;
  for (const _ of ['compiled', 'cached']) expect(resultOf(source, place)).toBe('页😀 \\é étruetrue');
});

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { launch, project, serve, taskrun } from '../support/index.js';
import { filesIn } from '../support/project.js';

const KEY = 'key-83hf72kd91';

async function suite() {
  const state = { seeds: 0, refusesSeed: false, holds: false, fails: false };
  const site = await serve({
    '/form': '<form method=post action=/seed><button>Seed</button></form>',
    '/seed': () => (state.refusesSeed ? 'Full' : `Seeded <b>s${++state.seeds}</b> <i>${KEY}</i>`),
    '/use': () => (state.holds ? undefined : state.fails ? 'Broken' : 'Used'),
    '/clean': 'Cleaned',
  });
  const cwd = project({
    'taskrun.config.yaml': `baseUrl: ${site.url}\nsetup: specs/seed.yaml\nteardown: specs/clean.yaml\nscreenshots: off\nlimits: { step: 2s }`,
    'specs/seed.yaml':
      'secrets: [KEY]\nurl: /form\nsteps: [{ click: Seed, expect: { see: Seeded } }]\nextract: { id: { css: b }, key: { css: i } }',
    'specs/clean.yaml': 'url: /clean\naccept: { see: Cleaned }',
    'specs/use.yaml': 'url: /use?id=${setup.id}&k=${setup.key}\naccept: { see: Used }',
  });
  const options = { cwd, env: { KEY } };
  const visits = () =>
    site.requests
      .splice(0)
      .map(({ url }) => url.replace(`&k=${KEY}`, ''))
      .filter((url) => url !== '/form');
  const start = async (...flags) => {
    state.holds = true;
    const running = launch(['specs', ...flags], options);
    await vi.waitUntil(() => site.requests.some(({ path }) => path === '/use'), { timeout: 30_000 });
    state.holds = false;
    return running;
  };
  return { state, cwd, visits, start, run: (...args) => taskrun(args, options) };
}

const outcomes = ({ results }) => results.map(({ hook = 'task', status }) => `${hook} ${status}`);

test('they run once around the repeats, and a secret that setup saved stays masked', async () => {
  const { run, visits, cwd } = await suite();
  const ended = await run('specs', '--repeat-each', '2');
  expect(outcomes(ended), ended.stdout + ended.stderr).toEqual([
    'setup passed',
    'task passed',
    'task passed',
    'teardown passed',
  ]);
  expect(ended.code).toBe(0);
  expect(visits()).toEqual(['/seed', '/use?id=s1', '/use?id=s1', '/clean']);
  expect([ended.stdout, ...filesIn(cwd).map((file) => readFileSync(file, 'utf8'))].join()).not.toContain(KEY);
}, 60_000);

test('a failed setup runs no task, is red, and is cleaned up after', async () => {
  const { run, visits, state } = await suite();
  state.refusesSeed = true;
  const ended = await run('specs');
  expect(outcomes(ended)).toEqual(['setup failed', 'task skipped', 'teardown passed']);
  expect(ended.code).toBe(1);
  expect(visits()).toEqual(['/seed', '/clean']);
  expect(readFileSync(join(ended.dir, 'junit.xml'), 'utf8')).toMatch(/name="setup: seed"[^>]*>\s*<failure/);
}, 60_000);

test('Ctrl-C cleans up; a resume seeds again after that, but not after a kill', async () => {
  const { run, visits, start, cwd } = await suite();
  const first = await start();
  first.child.kill('SIGINT');
  expect((await first.ended).code).toBe(130);
  expect(visits()).toEqual(['/seed', '/use?id=s1', '/clean']);

  const second = await start('--resume');
  second.child.kill('SIGKILL');
  await second.ended;
  expect(visits()).toEqual(['/seed', '/use?id=s2']);

  const seed = join(cwd, 'specs/seed.yaml');
  const text = readFileSync(seed, 'utf8');
  writeFileSync(seed, text.replace('Seeded', 'Seed'));
  expect((await run('specs', '--resume')).stderr).toContain('its spec has changed since');
  writeFileSync(seed, text);

  const last = await run('specs', '--resume');
  expect(last.code, last.stdout + last.stderr).toBe(0);
  expect(visits()).toEqual(['/use?id=s2', '/clean']);
  expect(readdirSync(join(cwd, '.taskrun/setup'))).toEqual(['.gitignore']);
}, 90_000);

test('debug runs between them, and a name that setup does not save is refused', async () => {
  const { run, visits, cwd } = await suite();
  const debugged = await run('debug', 'specs/use.yaml');
  expect(visits(), debugged.stdout + debugged.stderr).toEqual(['/seed', '/use?id=s1', '/clean']);
  writeFileSync(join(cwd, 'specs/use.yaml'), 'url: /use?${setup.idd}\naccept: { see: Used }');
  expect((await run('validate', 'specs')).stderr).toMatch(/use\.yaml:1.*saves nothing named `idd`/s);
}, 60_000);

import { spawnSync } from 'node:child_process';
import { existsSync, openSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { MAIN } from '../support/command.js';
import { project, taskrun } from '../support/index.js';
import { seeing } from './specs.js';

const GOOD = seeing('http://127.0.0.1/', 'Hello');
const MISSPELT = 'url: http://127.0.0.1/\nsteps:\n  - clik: Save\naccept:\n  - see: Saved\n';
const NO_BROWSER = { TASKRUN_BROWSER_PATH: '/no/such/browser' };

describe('the command line', () => {
  test('prints its version and its help', async () => {
    expect(await taskrun(['--version'])).toMatchObject({ code: 0, stdout: `${manifest.version}\n` });
    expect(await taskrun(['--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('doctor') });
    expect((await taskrun(['help', 'run'])).stdout).toContain('--workers');
  });

  test.each([
    [[], 'Usage: taskrun'],
    [['valdate', 'a.yaml'], 'Did you mean validate?'],
    [['a.yaml', '--wrokers', '2'], 'Did you mean --workers?'],
    [['a.yaml', '--workers', '0'], '1 or more'],
    [['a.yaml', '--var', 'site'], 'name=value'],
    [['a.yaml', '--screenshots', 'some'], 'auto, all, failures, off'],
    [['a.yaml', '--tag', 'nightly'], 'nightly'],
    [['a.yaml', '--profile', 'staging'], 'staging'],
    [['gone.yaml'], 'gone.yaml'],
    [['a.yaml', 'misspelt.yaml'], 'misspelt.yaml:3:5'],
    [['report'], 'no runs'],
  ])('refuses %j with exit code 2, and runs nothing', async (args, message) => {
    const cwd = project({ 'a.yaml': GOOD, 'misspelt.yaml': MISSPELT });
    const { code, stderr } = await taskrun(args, { cwd });
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(code).toBe(2);
    expect(readdirSync(cwd)).not.toContain('reports');
  });

  test('shows a stack trace under TASKRUN_DEBUG', async () => {
    expect((await taskrun(['gone.yaml'], { env: { TASKRUN_DEBUG: '1' } })).stderr).toMatch(/^\s+at /m);
  });

  test.skipIf(!existsSync('/dev/full'))('does not end well when its output could not be written', () => {
    const { status, stderr } = spawnSync(process.execPath, [MAIN, 'plan', 'a.yaml'], {
      cwd: project({ 'a.yaml': GOOD }),
      stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
    });
    expect(String(stderr)).toContain('no space left');
    expect(status).toBe(3);
  });
});

describe('looking at specs, with no browser', () => {
  const cwd = project({ 'specs/a.yaml': GOOD, 'specs/b.yaml': GOOD, 'misspelt.yaml': MISSPELT });

  test('validate counts good specs and points at mistakes', async () => {
    const good = await taskrun(['validate', 'specs'], { cwd, env: NO_BROWSER });
    expect(good).toMatchObject({ code: 0, stdout: '2 specs are valid.\n' });
    const bad = await taskrun(['validate', 'misspelt.yaml'], { cwd });
    expect(bad).toMatchObject({ code: 2, stderr: expect.stringContaining('- clik: Save') });
  });

  test('plan prints each format', async () => {
    const plan = async (...flags: string[]) =>
      (await taskrun(['plan', 'specs/a.yaml', ...flags], { cwd, env: NO_BROWSER })).stdout;
    expect(await plan()).toContain('goto');
    expect(await plan('--format', 'mermaid')).toContain('-->');
    expect(JSON.parse(await plan('--format', 'json'))).toBeTypeOf('object');
  });
});

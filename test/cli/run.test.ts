import { existsSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exitCodeOf } from '../../src/cli/command.js';
import { freePort, launch, project, serve, taskrun } from '../support/index.js';
import { seeing } from './specs.js';

const site = await serve({ '*': '<h1>Hello</h1>' });
const nowhere = `http://127.0.0.1:${await freePort()}/`;
const PASSING = seeing(site.url, 'Hello');
const FAILING = seeing(site.url, 'Goodbye');

const statuses = (results) => Object.fromEntries(results.map(({ spec, status }) => [spec, status]));

describe('exit codes', () => {
  test.each([
    [{ passed: 2 }, 0],
    [{ passed: 1, skipped: 1 }, 0],
    [{ passed: 1, failed: 1, error: 1 }, 1],
    [{ passed: 1, error: 1 }, 3],
    [{ skipped: 2 }, 3],
  ])('%j gives %i', (some, code) => {
    const counts = { passed: 0, failed: 0, error: 0, skipped: 0, ...some };
    expect(exitCodeOf({ counts, interrupted: false })).toBe(code);
  });

  test('a site that cannot be reached gives 3', async () => {
    const { code, results } = await taskrun(['a.yaml'], {
      cwd: project({ 'a.yaml': seeing(nowhere, 'Hi') }),
    });
    expect(results[0].error.code).toBe('UNREACHABLE');
    expect(code).toBe(3);
  });

  test('a wrong browser path gives 3, and is named', async () => {
    const options = {
      cwd: project({ 'a.yaml': PASSING }),
      env: { TASKRUN_BROWSER_PATH: '/no/such/browser' },
    };
    const { code, stdout, stderr } = await taskrun(['a.yaml'], options);
    expect(stdout + stderr).toContain('TASKRUN_BROWSER_PATH is /no/such/browser, which does not exist');
    expect(code).toBe(3);
  });
});

describe('flags', () => {
  test('choose specs, set vars and move the reports', async () => {
    const greeting = `vars: { word: Goodbye }\ntags: [smoke]\n${seeing(site.url, '${vars.word}')}`;
    const cwd = project({
      'specs/greet.yaml': greeting,
      'specs/other.yaml': greeting,
      'specs/greet-untagged.yaml': FAILING,
    });
    const flags =
      '--tag smoke --grep greet --var word=Hello --out out --junit ci/junit.xml --screenshots off';
    const { code, results, dir } = await taskrun(['specs', ...flags.split(' ')], { cwd });

    expect(statuses(results)).toEqual({ 'specs/greet.yaml': 'passed' });
    expect(code).toBe(0);
    expect(results[0].steps.filter((step) => step.shot)).toEqual([]);
    expect(readFileSync(join(cwd, 'ci/junit.xml'), 'utf8')).toBe(
      readFileSync(join(dir, 'junit.xml'), 'utf8'),
    );
    expect(existsSync(join(cwd, 'reports'))).toBe(false);
  });

  test('--bail starts nothing after a failure', async () => {
    const cwd = project({ 'a.yaml': FAILING, 'b.yaml': seeing(`${site.url}/after-bail`, 'Hello') });
    const { code, results } = await taskrun(['.', '--bail', '--workers', '1'], { cwd });
    expect(statuses(results)).toEqual({ 'a.yaml': 'failed', 'b.yaml': 'skipped' });
    expect(site.requests.map(({ path }) => path)).not.toContain('/after-bail');
    expect(code).toBe(1);
  });

  test('--workers runs that many tasks at once', async () => {
    // Nobody is answered until three are waiting.
    const waiting = [];
    const meeting = await serve({
      '/': (_, response) => {
        if (waiting.push(response) === 3) for (const each of waiting) each.end('All here');
      },
    });
    const spec = `url: ${meeting.url}\naccept:\n  - see: All here\n`;
    const cwd = project({ 'a.yaml': spec, 'b.yaml': spec, 'c.yaml': spec });
    const { code, stdout } = await taskrun(['.', '--workers', '3'], { cwd });
    expect(code, stdout).toBe(0);
  });
});

describe('trouble with output', () => {
  test('a closed pipe does not cut the run short', async () => {
    const { child, ended } = launch(['a.yaml'], { cwd: project({ 'a.yaml': PASSING }) });
    child.stdout.destroy();
    expect(await ended).toMatchObject({ code: 0, stderr: '', results: [{ status: 'passed' }] });
  });

  test.skipIf(!existsSync('/dev/full'))(
    'a disk that fills up gives 3, and keeps finished results',
    async () => {
      const out = project();
      const filling = await serve({
        '/': () => {
          const link = join(out, 'link');
          symlinkSync('/dev/full', link);
          renameSync(link, join(out, 'latest/events.jsonl'));
          return 'Hello';
        },
      });
      const cwd = project({ 'a.yaml': PASSING, 'b.yaml': seeing(filling.url, 'Hello') });
      const { code, stderr, results } = await taskrun(['.', '--out', out, '--workers', '1'], { cwd });

      expect(stderr).toContain('the disk is full');
      expect(stderr).not.toMatch(/^\s+at /m);
      expect(results[0]).toMatchObject({ spec: 'a.yaml', status: 'passed' });
      expect(code).toBe(3);
    },
  );
});

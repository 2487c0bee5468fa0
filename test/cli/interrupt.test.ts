import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { freePort, launch, project, serve } from '../support/index.js';
import { descendantsOf, survivorsOf } from './processes.js';
import { seeing } from './specs.js';

const PATIENTLY = { timeout: 30_000 };

/** A run with a server of its own, whose first task has passed and whose second is waiting for ever. */
async function stuckRun(serverPrelude = '') {
  const site = await serve({ '*': '<h1>Hello</h1>' });
  const port = await freePort();
  const cwd = project({
    'server.cjs': `${serverPrelude}; require('http').createServer((_, res) => res.end()).listen(${port}, '127.0.0.1')`,
    'taskrun.config.yaml': `server: { command: node server.cjs, url: "http://127.0.0.1:${port}" }`,
    'a.yaml': seeing(site.url, 'Hello'),
    'b.yaml': `url: ${site.url}/stuck\nsteps:\n  - wait: { see: Never }\n    timeout: 2m\naccept:\n  - see: Never\n`,
    'c.yaml': seeing(site.url, 'Hello'),
  });
  const run = launch(['.', '--workers', '1'], { cwd });
  await expect.poll(() => site.requests.map(({ path }) => path), PATIENTLY).toContain('/stuck');

  const started = descendantsOf(run.child.pid);
  const commands = started.map(({ command }) => command).join('\n');
  expect(commands).toContain('--remote-debugging-pipe');
  expect(commands).toContain('server.cjs');
  return { ...run, started };
}

// Windows has no way to send another process a Ctrl-C.
describe.skipIf(process.platform === 'win32')('an interrupted run', () => {
  test.each(['SIGINT', 'SIGTERM'])('leaves whole reports and no process after %s', async (signal) => {
    const { child, output, ended, started } = await stuckRun();
    child.kill(signal);
    // As npx does, which passes on what the terminal has sent already.
    child.stderr.once('data', () => child.kill(signal));
    const { code, results, dir } = await ended;

    expect(code).toBe(130);
    expect(results).toMatchObject([
      { status: 'passed' },
      { status: 'error', error: { code: 'INTERRUPTED' } },
      { status: 'skipped' },
    ]);
    expect(readFileSync(join(dir, 'junit.xml'), 'utf8')).toMatch(/b\.yaml[\s\S]*<\/testsuites>\s*$/);
    expect(readFileSync(join(dir, 'index.html'), 'utf8')).toMatch(/<\/html>\s*$/);
    expect(output.stdout).toContain('Interrupted');
    await expect.poll(() => survivorsOf(started), PATIENTLY).toEqual([]);
  });

  test('lists only so many of the rows that are left, and counts the rest', async () => {
    const site = await serve({ '/': () => null });
    const cwd = project({
      't.yaml': `url: ${site.url}/?n=\${row.line}\nrows: rows.txt\naccept: { see: Hello }`,
      'rows.txt': Array.from({ length: 5000 }, (_, index) => index).join('\n'),
    });
    const { child, ended } = launch(['t.yaml', '--workers', '1', '--junit', 'j.xml'], { cwd });
    await expect.poll(() => site.requests.length, PATIENTLY).toBeGreaterThan(0);
    child.kill('SIGTERM');
    const { code, results, stdout } = await ended;

    expect([code, results.length]).toEqual([130, 1001]);
    expect(stdout).toContain('3,999 more rows to go');
    expect(readFileSync(join(cwd, 'j.xml'), 'utf8')).toMatch(/3999 of 5,000 tasks.*<\/testsuites>\s*$/s);
  });

  test('has its reports on disk while a clean-up holds it up', async () => {
    const site = await serve({ '*': '<h1>Hello</h1>' });
    const never = '[{ wait: { see: Never }, timeout: 2m }]';
    const cwd = project({
      'a.yaml': seeing(site.url, 'Hello'),
      'b.yaml': `url: ${site.url}/stuck\nsteps: ${never}\nfinally: ${never}\naccept: { see: Never }`,
    });
    const { child, ended } = launch(['.', '--workers', '1'], { cwd });
    await expect.poll(() => site.requests.map(({ path }) => path), PATIENTLY).toContain('/stuck');
    child.kill('SIGTERM');
    await expect.poll(() => existsSync(join(cwd, 'reports/latest/index.html')), PATIENTLY).toBe(true);
    child.kill('SIGTERM');
    const { dir } = await ended;
    expect(readFileSync(join(dir, 'junit.xml'), 'utf8')).toMatch(/a\.yaml.*No result for 1 of 2 tasks/s);
  });

  test('quits at a second Ctrl-C, and still leaves no process', async () => {
    const { child, ended, started } = await stuckRun("process.on('SIGTERM', () => {})");
    // Frozen, the browser cannot close in good order.
    for (const { pid, command } of started) {
      if (command.includes('--remote-debugging-pipe')) process.kill(pid, 'SIGSTOP');
    }
    const presses = setInterval(() => child.kill('SIGINT'), 100);
    const { code, results, stdout } = await ended.finally(() => clearInterval(presses));

    expect(code).toBe(130);
    expect(results[0].status).toBe('passed');
    expect(stdout).not.toContain('Interrupted:');
    await expect.poll(() => survivorsOf(started), PATIENTLY).toEqual([]);
  });
});

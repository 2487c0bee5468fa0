import { readFileSync } from 'node:fs';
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

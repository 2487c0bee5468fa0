import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { EnvironmentError } from '../../src/core/errors.js';
import { startServer } from '../../src/run/site-server.js';
import { freePort, launch, project, serve } from '../support/index.js';
import { descendantsOf, survivorsOf } from './processes.js';

const LISTEN = (handler: string) =>
  `require('http').createServer((_, res) => { ${handler} }).listen(process.env.PORT, '127.0.0.1')`;

async function start(files: Record<string, string>, { timeout = 20_000, signal = undefined, url = '' } = {}) {
  const PORT = String(await freePort());
  const settings = {
    command: 'node server.cjs',
    url: url || `http://127.0.0.1:${PORT}`,
    cwd: project(files),
    timeout,
  };
  return { ...settings, starting: startServer(settings, { ...process.env, PORT }, signal) };
}

const answers = (url: string) =>
  fetch(url).then(
    () => true,
    () => false,
  );

describe("the config's server", () => {
  test('is waited for until it has warmed up, and stopped with all that it started', async () => {
    const { url, starting } = await start({
      'server.cjs': "require('child_process').fork('worker.cjs')",
      'worker.cjs': `let asked = 0; process.on('SIGTERM', () => {}); ${LISTEN('res.writeHead(++asked < 3 ? 503 : 200).end()')}`,
    });
    const server = await starting;
    expect((await fetch(url)).status).toBe(200);
    await server.stop();
    await expect.poll(() => answers(url)).toBe(false);
  });

  test('does not outlive a run that is killed, though it ignores being asked to end', async () => {
    const PORT = String(await freePort());
    const url = `http://127.0.0.1:${PORT}`;
    const cwd = project({
      'taskrun.config.yaml': `server: { command: node server.cjs, url: "${url}" }`,
      't.yaml': `url: ${url}\naccept: { see: Up }`,
      'server.cjs': "require('child_process').fork('worker.cjs')",
      'worker.cjs': `process.on('SIGTERM', () => {}); ${LISTEN('res.writeHead(503).end()')}`,
    });
    const { child } = launch(['t.yaml'], { cwd, env: { PORT } });
    await expect.poll(() => answers(url), { timeout: 60_000 }).toBe(true);
    const started = descendantsOf(child.pid);
    expect(started.map(({ command }) => command).join()).toContain('worker.cjs');
    child.kill('SIGKILL');
    await expect.poll(() => survivorsOf(started), { timeout: 30_000 }).toEqual([]);
  });

  test('is not started, or stopped, when one answers already', async () => {
    const { url } = await serve({ '/': 'Up' });
    const { cwd, starting } = await start(
      { 'server.cjs': "require('fs').writeFileSync('ran', '')" },
      { url },
    );
    await (await starting).stop();
    expect(existsSync(join(cwd, 'ran'))).toBe(false);
    expect(await answers(url)).toBe(true);
  });

  test('is reported with its output when it dies', async () => {
    const { starting } = await start({ 'server.cjs': "console.error('No database'); process.exitCode = 7" });
    await expect(starting).rejects.toThrow(EnvironmentError);
    await expect(starting).rejects.toThrow(/exit code 7.*No database/s);
  });

  test('is reported and stopped when it is never ready', async () => {
    const files = { 'server.cjs': `console.log('Compiling'); ${LISTEN('res.writeHead(500).end()')}` };
    const { url, starting } = await start(files, { timeout: 3000 });
    await expect(starting).rejects.toThrow(/not ready after 3s.*Compiling/s);
    expect(await answers(url)).toBe(false);
  });

  test('is no longer waited for once the run is interrupted', async () => {
    const interrupt = new AbortController();
    const files = { 'server.cjs': LISTEN('res.writeHead(503).end()') };
    const { url, starting } = await start(files, { timeout: 600_000, signal: interrupt.signal });
    await expect.poll(() => answers(url), { timeout: 20_000 }).toBe(true);
    interrupt.abort();
    await (await starting).stop();
    expect(await answers(url)).toBe(false);
  });
});

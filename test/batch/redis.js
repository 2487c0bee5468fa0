// Plain JavaScript, because the benchmarks start Redis too.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { installPrograms, isInstalled } from '../../scripts/lib/programs.js';

/** Installs Debian's Redis where that takes no password. Gives the reason when there is none to be had. */
export function installRedis() {
  installPrograms(['redis-server']);
  return isInstalled('redis-server') ? undefined : 'redis-server is not installed.';
}

/** A Redis of its own on this loopback port, which keeps nothing on disk. */
export async function startRedis(port, more = []) {
  const args = ['--port', String(port), '--bind', '127.0.0.1', '--save', '', '--appendonly', 'no'];
  const server = spawn('redis-server', [...args, ...more], {
    cwd: tmpdir(),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(server, 'exit');
  let log = '';
  await new Promise((ready, fail) => {
    server.stdout.on('data', (text) => {
      log += text;
      if (log.includes('Ready to accept')) ready();
    });
    server.on('close', () => fail(new Error(`redis-server ended before it was ready.\n${log}`)));
  });
  return { url: `redis://127.0.0.1:${port}`, server, stop: () => server.kill('SIGKILL') && ended };
}

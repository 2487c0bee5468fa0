import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const MOST_MS = 300_000;

/** Times a process from start to exit. A browser that it leaves behind is ended, or it would slow the next. */
export async function timeProcess({ program = process.execPath, args }, cwd, env) {
  const logPath = join(cwd, 'output.log');
  const log = openSync(logPath, 'w');
  const began = performance.now();
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ['ignore', log, log],
    timeout: MOST_MS,
    detached: true,
  });
  // In a group of its own, the child does not hear Ctrl-C.
  const interrupt = () => {
    signalGroup(child, 'SIGINT');
    process.exit(130);
  };
  process.once('SIGINT', interrupt);
  try {
    const [code, signal] = await once(child, 'exit');
    const seconds = (performance.now() - began) / 1000;
    return { seconds, ending: signal ?? code, output: readFileSync(logPath, 'utf8') };
  } finally {
    process.off('SIGINT', interrupt);
    signalGroup(child, 'SIGKILL');
    closeSync(log);
  }
}

function signalGroup({ pid }, signal) {
  try {
    if (pid) process.kill(-pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

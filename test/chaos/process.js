import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';

const LONGEST_WAIT_MS = 600_000;

/** Starts a built command. `until` waits for a condition, or for the command's end. */
export function start(main, args, { cwd, env }) {
  const child = spawn(process.execPath, [main, ...args], {
    cwd,
    env: { ...process.env, TASKRUN_MODEL: '', NO_COLOR: '1', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const command = { child, output: '', isOver: false };
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => {
      command.output += text;
    });
  command.ended = once(child, 'close').then(([code]) => {
    command.isOver = true;
    return code;
  });
  command.until = async (condition) => {
    for (const end = Date.now() + LONGEST_WAIT_MS; !command.isOver && !condition(); await delay(10))
      if (Date.now() > end) throw new Error(`taskrun ${args.join(' ')} is stuck:\n${command.output}`);
  };
  return command;
}

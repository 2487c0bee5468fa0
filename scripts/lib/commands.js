import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Runs a program in the project's folder, on this terminal, and gives its exit code. */
export function run(program, args, options) {
  const { status, signal } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  if (signal === 'SIGINT') process.exit(130);
  return status ?? 1;
}

export function node(...args) {
  return run(process.execPath, args);
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

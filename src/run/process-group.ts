import { spawnSync } from 'node:child_process';

/** Signals a process and all that it started. False if none of them is left. */
export function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  if (process.platform === 'win32')
    return spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).status === 0;
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

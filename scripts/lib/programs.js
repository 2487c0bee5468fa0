import { spawnSync } from 'node:child_process';
import { asAdministrator } from './browser.js';

/** The programs that tests start, with their Debian packages. */
const PACKAGES = { 'redis-server': 'redis-server', Xvfb: 'xvfb' };

export const isInstalled = (program) => spawnSync(program, ['--version']).error === undefined;

/** Installs those that are missing, where that takes no password. */
export function installPrograms(programs = Object.keys(PACKAGES)) {
  const missing = programs.filter((program) => !isInstalled(program));
  if (missing.length === 0 || !isInstalled('apt-get')) return;
  asAdministrator('apt-get', ['update']);
  asAdministrator('apt-get', ['install', '-y', ...missing.map((program) => PACKAGES[program])]);
}

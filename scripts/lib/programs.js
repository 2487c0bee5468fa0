import { spawnSync } from 'node:child_process';
import { asAdministrator } from './browser.js';

/** The programs that tests start, with their Debian packages. */
const PACKAGES = { 'redis-server': 'redis-server', Xvfb: 'xvfb', 'firefox-esr': 'firefox-esr' };

export const isInstalled = (program) => spawnSync(program, ['--version']).error === undefined;

/** Installs those that are missing, where that takes no password. */
export function installPrograms(programs = Object.keys(PACKAGES)) {
  const missing = programs.filter((program) => !isInstalled(program));
  if (missing.length === 0 || !isInstalled('apt-get')) return;
  asAdministrator('apt-get', ['update']);
  // One by one, so that a package that this system lacks does not keep the others out.
  for (const program of missing) asAdministrator('apt-get', ['install', '-y', PACKAGES[program]]);
}

import { spawnSync } from 'node:child_process';
import { fail, ROOT, run } from './commands.js';

const PLAYWRIGHT = 'node_modules/playwright/cli.js';

const SYSTEM_INSTALLS = {
  'apt-get': [['update'], ['install', '-y', 'chromium', 'chromium-headless-shell', 'fonts-noto-cjk']],
  dnf: [['install', '-y', 'chromium']],
  apk: [['add', 'chromium', 'font-noto-cjk']],
};

/** Uses a browser that is there, else Playwright's download, else the system's package. */
export async function getBrowser() {
  let trouble = await browserTrouble();
  // A browser that was asked for by name is never replaced by another.
  const remedies = process.env.TASKRUN_BROWSER_PATH ? [] : [download, installPackage];
  for (const remedy of remedies) {
    if (!trouble) return;
    remedy();
    trouble = await browserTrouble();
  }
  if (trouble) fail(trouble.message);
}

async function browserTrouble() {
  const { findBrowser } = await import('../../dist/browser/launch/executable.js');
  return findBrowser(process.env.TASKRUN_BROWSER_PATH).then(
    () => undefined,
    (error) => error,
  );
}

function download() {
  console.log("No browser is installed. Downloading Playwright's Chromium, which can take a few minutes…");
  // Captured, because a failed download prints a stack trace for each attempt.
  const { status, stderr } = spawnSync(process.execPath, [PLAYWRIGHT, 'install', 'chromium'], { cwd: ROOT });
  if (status !== 0) return console.log(String(stderr).trim().split('\n')[0]);
  // A bare Linux machine lacks the libraries that the download links to.
  asAdministrator(process.execPath, [PLAYWRIGHT, 'install-deps', 'chromium']);
}

function installPackage() {
  const manager = Object.keys(SYSTEM_INSTALLS).find((name) => succeeds(name, '--version'));
  if (!manager) return;
  console.log(`The download failed. Trying the Chromium package from ${manager}…`);
  for (const args of SYSTEM_INSTALLS[manager]) asAdministrator(manager, args);
}

/** Only on Linux, and only where that takes no password. */
export function asAdministrator(program, args) {
  if (process.platform !== 'linux') return;
  if (process.getuid() === 0) run(program, args);
  else if (succeeds('sudo', '-n', 'true')) run('sudo', ['-n', program, ...args]);
  else console.log(`Left out, because it needs a password: sudo ${program} ${args.join(' ')}`);
}

function succeeds(program, ...args) {
  return run(program, args, { stdio: 'ignore' }) === 0;
}

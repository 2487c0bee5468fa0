import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { EnvironmentError } from '../../core/errors.js';

const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge'];
/** Debian's build with no browser window. It opens a fresh context in a third of the time. */
const HEADLESS_COMMAND = 'chromium-headless-shell';
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

/**
 * The `executablePath` to launch: the one asked for, else Playwright's own, else Chrome, Chromium
 * or Edge as installed. Playwright's own is `undefined`, which lets it pick its faster headless build.
 * With no browser at all, this throws an error that says how to get one.
 */
export async function findBrowser(browserPath?: string, headed = false): Promise<string | undefined> {
  if (browserPath) {
    if (isProgram(browserPath)) return browserPath;
    throw new EnvironmentError(
      `TASKRUN_BROWSER_PATH is ${browserPath}, which ${existsSync(browserPath) ? 'is not a program' : 'does not exist'}. ` +
        'Point it at the program file of Chrome, Chromium or Edge, or unset it.',
    );
  }
  if (hasPlaywrightBrowser()) return undefined;
  const installed = usualPlaces(headed).find(isProgram);
  if (installed) return installed;
  throw new EnvironmentError(
    'No browser was found. Run `taskrun install`, install Chrome, Chromium or Edge, ' +
      'or set TASKRUN_BROWSER_PATH.',
  );
}

function hasPlaywrightBrowser(): boolean {
  const full = playwright().chromium.executablePath();
  // `playwright install --only-shell` leaves only this sibling folder, which no API names.
  const shell = full.replace(/^(.*[\\/])chromium-(\d+)[\\/].*$/, '$1chromium_headless_shell-$2');
  return existsSync(full) || existsSync(shell);
}

function usualPlaces(headed: boolean): string[] {
  const { env, platform } = process;
  if (platform === 'win32') {
    const roots = [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']];
    return WINDOWS_PROGRAMS.flatMap((program) => roots.flatMap((root) => (root ? join(root, program) : [])));
  }
  if (platform === 'darwin') {
    const roots = ['/Applications', join(homedir(), 'Applications')];
    return MAC_APPS.flatMap((app) => roots.map((root) => join(root, `${app}.app/Contents/MacOS/${app}`)));
  }
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  const commands = headed ? COMMANDS : [HEADLESS_COMMAND, ...COMMANDS];
  return commands.flatMap((command) => folders.map((folder) => join(folder, command)));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Loaded when first needed, and with `require`: `import` would scan its megabytes for exports first. */
export function playwright(): typeof import('playwright') {
  return createRequire(import.meta.url)('playwright');
}

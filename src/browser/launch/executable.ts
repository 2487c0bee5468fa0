import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { EnvironmentError } from '../../core/errors.js';

/** Where a browser is installed on each system. */
interface Places {
  commands: string[];
  macApps: [app: string, program: string][];
  windowsPrograms: string[];
}

const CHROMIUM: Places = {
  commands: ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge'],
  macApps: ['Google Chrome', 'Chromium', 'Microsoft Edge'].map((app) => [app, app]),
  windowsPrograms: [
    'Google/Chrome/Application/chrome.exe',
    'Chromium/Application/chrome.exe',
    'Microsoft/Edge/Application/msedge.exe',
  ],
};
/** Debian's build with no browser window. It opens a fresh context in a third of the time. */
const HEADLESS_COMMAND = 'chromium-headless-shell';
const FIREFOX: Places = {
  commands: ['firefox', 'firefox-esr'],
  macApps: [['Firefox', 'firefox']],
  windowsPrograms: ['Mozilla Firefox/firefox.exe'],
};

/**
 * The `executablePath` to launch: the one asked for, else Playwright's own, else Chrome, Chromium
 * or Edge as installed. Playwright's own is `undefined`, which lets it pick its faster headless build.
 * With no browser at all, this throws an error that says how to get one.
 */
export async function findBrowser(browserPath?: string, headed = false): Promise<string | undefined> {
  if (browserPath && namesFirefox(browserPath))
    throw new EnvironmentError(
      `TASKRUN_BROWSER_PATH is ${browserPath}, which is a Firefox. Add --browser firefox, or unset it.`,
    );
  if (browserPath) return checked(browserPath, 'Chrome, Chromium or Edge');
  if (hasPlaywrightBrowser()) return undefined;
  const commands = headed ? CHROMIUM.commands : [HEADLESS_COMMAND, ...CHROMIUM.commands];
  const installed = usualPlaces({ ...CHROMIUM, commands }).find(isProgram);
  if (installed) return installed;
  throw new EnvironmentError(
    'No browser was found. Run `taskrun install`, install Chrome, Chromium or Edge, ' +
      'or set TASKRUN_BROWSER_PATH.',
  );
}

/** The same for Firefox. A `browserPath` that names another browser is there for other runs. */
export function findFirefox(browserPath?: string): string | undefined {
  if (browserPath && namesFirefox(browserPath)) return checked(browserPath, 'Firefox');
  if (existsSync(playwright().firefox.executablePath())) return undefined;
  const installed = usualPlaces(FIREFOX).find(isProgram);
  if (installed) return installed;
  throw new EnvironmentError(
    'No Firefox was found. Run `taskrun install firefox`, install Firefox, ' +
      'or set TASKRUN_BROWSER_PATH to a program with "firefox" in its name.',
  );
}

const namesFirefox = (path: string) => /firefox/i.test(basename(path));

function checked(browserPath: string, wanted: string): string {
  if (isProgram(browserPath)) return browserPath;
  throw new EnvironmentError(
    `TASKRUN_BROWSER_PATH is ${browserPath}, which ${existsSync(browserPath) ? 'is not a program' : 'does not exist'}. ` +
      `Point it at the program file of ${wanted}, or unset it.`,
  );
}

function hasPlaywrightBrowser(): boolean {
  const full = playwright().chromium.executablePath();
  // `playwright install --only-shell` leaves only this sibling folder, which no API names.
  const shell = full.replace(/^(.*[\\/])chromium-(\d+)[\\/].*$/, '$1chromium_headless_shell-$2');
  return existsSync(full) || existsSync(shell);
}

function usualPlaces({ commands, macApps, windowsPrograms }: Places): string[] {
  const { env, platform } = process;
  if (platform === 'win32') {
    const roots = [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']];
    return windowsPrograms.flatMap((program) => roots.flatMap((root) => (root ? join(root, program) : [])));
  }
  if (platform === 'darwin') {
    const roots = ['/Applications', join(homedir(), 'Applications')];
    return macApps.flatMap(([app, program]) =>
      roots.map((root) => join(root, `${app}.app/Contents/MacOS/${program}`)),
    );
  }
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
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

import type { Browser } from 'playwright';
import { EnvironmentError } from '../../core/errors.js';
import type { BrowserName, Settings } from '../../core/settings.js';
import { BROWSER_LAUNCH_MS } from '../../core/waits/browser.js';
import { watchingResends } from '../chromium/resends.js';
import { launchFirefox } from '../firefox/launch.js';
import { Redirects } from '../firefox/redirects.js';
import { reasonOf } from '../page/errors.js';
import { findBrowser, findFirefox, playwright } from './executable.js';

// The command handles signals itself, so that it can write the reports before the browser closes.
const SIGNALS = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };

/**
 * Chromium builds a new renderer frame for each document, which is a quarter of a small page's cost. Keeping the
 * main frame was long its default. The list replaces Playwright's, so it repeats the one that screenshots need.
 */
const FEATURES = '--enable-features=CDPScreenshotNewSurface,RenderDocument:level/subframe';

/**
 * Fewer processes start sooner and pass fewer messages. Only for a browser with no window and no sandbox, which
 * loses nothing by it. WebGL is still drawn.
 */
const FEWER_PROCESSES = ['--disable-gpu', '--in-process-gpu', `${FEATURES},NetworkServiceInProcess2`];

export async function launch(
  name: BrowserName,
  { headed, browserPath }: Pick<Settings, 'headed' | 'browserPath'>,
): Promise<Browser> {
  const options = { headless: !headed, timeout: BROWSER_LAUNCH_MS, ...SIGNALS };
  try {
    if (name === 'firefox') {
      const installed = findFirefox(browserPath);
      const browser = await launchFirefox({ ...options, executablePath: installed });
      if (installed) Redirects.install(browser);
      return browser;
    }
    if (name === 'webkit') return await playwright().webkit.launch(options);
    const executablePath = name === 'chromium' ? await findBrowser(browserPath, headed) : undefined;
    const channel = name === 'chromium' ? undefined : name;
    const start = (chromiumSandbox: boolean) =>
      watchingResends((logging) => {
        const args = [...logging, ...(chromiumSandbox || headed ? [FEATURES] : FEWER_PROCESSES)];
        return playwright().chromium.launch({ ...options, args, executablePath, channel, chromiumSandbox });
      });
    // Chromium's sandbox does not work as root, or in many containers.
    if (process.getuid?.() === 0) return await start(false);
    return await start(true).catch((error) =>
      /sandboxing failed|usable sandbox|SUID sandbox|new namespace|zygote_host|credentials\.cc/i.test(
        String(error),
      )
        ? start(false)
        : Promise.reject(error),
    );
  } catch (error) {
    if (error instanceof EnvironmentError) throw error;
    if (name !== 'chromium' && /Executable doesn't exist|distribution .* is not found/.test(String(error))) {
      const isPlaywrights = name === 'firefox' || name === 'webkit';
      const remedy = isPlaywrights ? `Run \`taskrun install ${name}\`.` : 'Install it, or choose chromium.';
      throw new EnvironmentError(`The browser ${name} is not installed. ${remedy}`);
    }
    const hasNoScreen = headed && /XServer|X server|DISPLAY/.test(String(error));
    const why = hasNoScreen ? 'there is no screen for its window' : reasonOf(error);
    const doctor = name === 'chromium' ? 'doctor' : `doctor --browser ${name}`;
    throw new EnvironmentError(
      `The browser could not start: ${why}. Run \`taskrun ${doctor}\` to see what is missing.`,
    );
  }
}

/** Joins a Chrome that someone is using, and changes none of its settings. */
export async function attach(address: string): Promise<Browser> {
  const { chromium } = playwright();
  const browser = await chromium
    .connectOverCDP(address, { noDefaults: true, timeout: BROWSER_LAUNCH_MS })
    .catch((error) => {
      // A hosted browser's address holds its key, and Playwright's message holds the address.
      const why = /ECONN\w+|ENOTFOUND|Timeout|status \d+/.exec(reasonOf(error))?.[0] ?? 'no answer';
      throw new EnvironmentError(
        `No browser answers at ${new URL(address).host} (${why}). Start Chrome with --remote-debugging-port=PORT and a --user-data-dir of its own.`,
      );
    });
  // With nobody listening, Playwright would dismiss the dialogs in that person's own tabs.
  browser.contexts()[0]?.on('dialog', () => {});
  return browser;
}

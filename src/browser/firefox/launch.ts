import type { Browser, LaunchOptions } from 'playwright';
import { EnvironmentError } from '../../core/errors.js';
import { playwright } from '../launch/executable.js';
import { declareSupport } from '../requests/network-support.js';
import { Adapter } from './adapter.js';
import { Connection } from './internals.js';
import { ENVIRONMENT, PREFERENCES } from './preferences.js';

/** The oldest that has been tested. An older one may leave requests out of the log. */
const OLDEST_VERSION = 153;

/** Starts the ordinary Firefox at `executablePath`, or without that, Playwright's own build. */
export async function launchFirefox(given: LaunchOptions): Promise<Browser> {
  const { firefox } = playwright();
  const options = { ...given, firefoxUserPrefs: PREFERENCES, env: { ...process.env, ...ENVIRONMENT } };
  if (!options.executablePath) return firefox.launch(options);
  // This channel speaks WebDriver BiDi, which every Firefox has.
  const browser = await firefox.launch({ ...options, channel: 'moz-firefox' });
  try {
    if (Number.parseInt(browser.version(), 10) < OLDEST_VERSION)
      throw new EnvironmentError(
        `${options.executablePath} is Firefox ${browser.version()}, and taskrun needs ${OLDEST_VERSION} or later. ` +
          'Update it, or run `taskrun install firefox`.',
      );
    await Adapter.install(new Connection(browser));
  } catch (error) {
    await browser.close();
    throw error;
  }
  declareSupport(browser, { showsSockets: false });
  return browser;
}

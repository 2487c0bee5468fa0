import type { Browser } from 'playwright';
import { raced, TIMED_OUT } from '../core/deadline.js';
import { EnvironmentError, TaskError } from '../core/errors.js';
import type { Settings } from '../core/settings.js';
import type { BrowserOptions } from '../core/spec.js';
import { reasonOf } from './errors.js';
import { findBrowser } from './executable.js';
import { Visit } from './visit.js';

const OPEN_MS = 30_000;
const CLOSE_MS = 10_000;

type LaunchSettings = Pick<Settings, 'headed' | 'browserPath'>;

/** A run's browser. It is started again if it dies. */
export class BrowserHost {
  private launching?: Promise<Browser>;

  constructor(private readonly settings: LaunchSettings) {}

  /** Throws an EnvironmentError when no browser can be started. */
  async start(): Promise<void> {
    await this.browser();
  }

  async visit({ viewport, locale, timezone }: BrowserOptions): Promise<Visit> {
    const browser = await this.browser();
    const opening = browser.newContext({ viewport, locale, timezoneId: timezone }).then(Visit.open);
    const visit = await raced(opening, OPEN_MS).catch((error) => {
      throw new TaskError('BROWSER_ERROR', `The browser could not open a page: ${reasonOf(error)}.`);
    });
    if (visit === TIMED_OUT) throw new TaskError('BROWSER_ERROR', 'The browser did not open a page in 30s.');
    return visit;
  }

  /** Playwright kills a browser that is still there when the process exits. */
  async close(): Promise<void> {
    const closing = this.launching?.then((browser) => browser.close());
    if (closing) await raced(closing, CLOSE_MS).catch(() => {});
  }

  private browser(): Promise<Browser> {
    this.launching ??= launch(this.settings).then((browser) =>
      browser.once('disconnected', () => {
        this.launching = undefined;
      }),
    );
    return this.launching;
  }
}

async function launch({ headed, browserPath }: LaunchSettings): Promise<Browser> {
  const [{ chromium }, executablePath] = await Promise.all([
    import('playwright'),
    findBrowser(browserPath, headed),
  ]);
  try {
    // Signals are the command's to handle: it writes the reports before the browser goes.
    const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
    return await chromium.launch({ executablePath, headless: !headed, timeout: OPEN_MS, ...signals });
  } catch (error) {
    const hasNoScreen = headed && /XServer|X server|DISPLAY/.test(String(error));
    const why = hasNoScreen ? 'there is no screen for --headed' : reasonOf(error);
    throw new EnvironmentError(
      `The browser could not start: ${why}. Run \`taskrun doctor\` to see what is missing.`,
    );
  }
}

// Lets one task use a test's page, and removes the task's listeners afterwards.
import type { EventEmitter } from 'node:events';
import type { BrowserContextOptions, Page } from 'playwright';
import { NO_STATE } from '../browser/context/storage-state.js';
import { type BrowserRequest, type BrowserSource, UserBrowser } from '../browser/context/user-browser.js';
import { TaskError } from '../core/errors.js';

/** If the task's listeners for these events stayed, they would handle the test's dialogs and popups. */
const HANDLED_EVENTS = ['dialog', 'popup'];

/** Private parts of Playwright, which have no public API. They exist in all versions of the peer range. */
interface Internals {
  _options: BrowserContextOptions;
  _wrapApiCall<T>(work: () => Promise<T>, options: { internal: true }): Promise<T>;
}

const listenersOf = (page: Page, event: string) => (page as unknown as EventEmitter).listeners(event);

export class TestPage implements BrowserSource {
  private first?: UserBrowser;
  private readonly testListeners: Set<unknown>;

  constructor(private readonly page: Page) {
    if (!this.options || !(page as unknown as Partial<Internals>)._wrapApiCall)
      throw new Error(
        'This version of Playwright lacks the private API that taskrun uses to read its settings and keep secrets out of its report. Use Playwright 1.55 to 1.66.',
      );
    const listeners = (each: Page) => HANDLED_EVENTS.flatMap((event) => listenersOf(each, event));
    this.testListeners = new Set(page.context().pages().flatMap(listeners));
  }

  /** The context options from the project and from any `test.use`. */
  get options(): BrowserContextOptions {
    return (this.page.context() as unknown as Internals)._options;
  }

  get hasSecrets(): boolean {
    return this.first?.redactor.isEmpty === false;
  }

  async open(request: BrowserRequest): Promise<UserBrowser> {
    if (!request.isFurtherUser) return this.attach(request);
    const browser = this.page.context().browser();
    if (!browser) throw new TaskError('BROWSER_ERROR', 'A persistent context cannot have a second user.');
    // Playwright Test gives every new context the project's settings.
    return UserBrowser.open(await browser.newContext({ storageState: NO_STATE }), request);
  }

  /** Playwright would list each call that `work` makes in its report, with the text that it types. */
  unreported<T>(work: () => Promise<T>): Promise<T> {
    return (this.page as unknown as Internals)._wrapApiCall(work, { internal: true });
  }

  release(): void {
    for (const page of this.page.context().pages()) {
      for (const event of HANDLED_EVENTS) {
        for (const listener of listenersOf(page, event))
          if (!this.testListeners.has(listener))
            (page as unknown as EventEmitter).off(event, listener as () => void);
      }
    }
  }

  private async attach(request: BrowserRequest): Promise<UserBrowser> {
    const { page } = this;
    this.first = await UserBrowser.on(page, request);
    // The page loaded before taskrun was listening, and an error page must not count as a good one.
    const status = await page
      .evaluate(
        () => (performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming).responseStatus,
      )
      .catch(() => undefined);
    const failure = page.url().startsWith('chrome-error:') ? 'no answer' : undefined;
    this.first.tab.navigation.loaded = { url: page.url(), status: status || undefined, failure };
    return this.first;
  }
}

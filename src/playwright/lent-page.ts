// A test's page, lent to one task and given back.
import type { EventEmitter } from 'node:events';
import type { BrowserContextOptions, Page } from 'playwright';
import { NO_STATE } from '../browser/context/storage-state.js';
import { type BrowserRequest, type BrowserSource, UserBrowser } from '../browser/context/user-browser.js';
import { TaskError } from '../core/errors.js';

/** Left in place, a task's listeners for these would go on answering the test's dialogs. */
const ANSWERED = ['dialog', 'popup'];

/** Two things that Playwright has no public way to. The peer range starts where they are known to hold. */
interface Internals {
  _options: BrowserContextOptions;
  _wrapApiCall<T>(work: () => Promise<T>, options: { internal: true }): Promise<T>;
}

const listenersOf = (page: Page, event: string) => (page as unknown as EventEmitter).listeners(event);

export class LentPage implements BrowserSource {
  private first?: UserBrowser;
  private readonly theirs: Set<unknown>;

  constructor(private readonly page: Page) {
    if (!this.options || !(page as unknown as Partial<Internals>)._wrapApiCall)
      throw new Error(
        'This Playwright lacks the private parts with which taskrun reads its settings and keeps secrets out of its report. Use Playwright 1.55 to 1.66.',
      );
    const pages = page.context().pages();
    this.theirs = new Set(pages.flatMap((each) => ANSWERED.flatMap((event) => listenersOf(each, event))));
  }

  /** What the project, and any `test.use`, made the page with. */
  get options(): BrowserContextOptions {
    return (this.page.context() as unknown as Internals)._options;
  }

  get hasSecrets(): boolean {
    return this.first?.redactor.isEmpty === false;
  }

  async open(request: BrowserRequest): Promise<UserBrowser> {
    if (!request.isFurtherUser) return this.borrow(request);
    const browser = this.page.context().browser();
    if (!browser)
      throw new TaskError('BROWSER_ERROR', 'A second user cannot be had in a persistent context.');
    // Playwright Test gives every new context the project's settings.
    return UserBrowser.open(await browser.newContext({ storageState: NO_STATE }), request);
  }

  /** Playwright would list each call that `work` makes in its report, with the text that it types. */
  unlisted<T>(work: () => Promise<T>): Promise<T> {
    return (this.page as unknown as Internals)._wrapApiCall(work, { internal: true });
  }

  giveBack(): void {
    for (const page of this.page.context().pages()) {
      for (const event of ANSWERED) {
        for (const listener of listenersOf(page, event))
          if (!this.theirs.has(listener))
            (page as unknown as EventEmitter).off(event, listener as () => void);
      }
    }
  }

  private async borrow(request: BrowserRequest): Promise<UserBrowser> {
    const { page } = this;
    this.first = await UserBrowser.on(page, request);
    // The page came before anyone was watching, and an error page must not pass for a good one.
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

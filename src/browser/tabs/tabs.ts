import type { Dialog, Page, Request } from 'playwright';
import { withoutFragment } from '../../core/addresses.js';
import { raced, unlessAborted } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { quoted } from '../../core/text.js';
import { TAB_CLOSE_MS } from '../../core/waits/browser.js';
import type { LoadedDocument } from '../page/frames.js';
import { frameOf, type Recorder } from '../requests/recorder.js';
import type { Camera } from '../screenshots/camera.js';
import { Tab } from './tab.js';

const MOST_TABS = 30;

/** The tabs of one user: the page that a task opened, and those that it opened in turn. */
export class Tabs {
  /** The one that steps work in. */
  current: Tab;
  /** Whether the running step has asked for its confirmation dialog to be accepted, and with what text. */
  acceptsDialog = false;
  promptAnswer?: string;
  /** A person is at the browser, and answers its dialogs. */
  leavesDialogs = false;
  /** Whether steps came to the current tab because the one before closed itself. */
  fellBack = false;
  /** Those that have opened since the last action began. */
  sinceAction: Tab[] = [];
  /** The last action asked for a tab, and none has come. A busy browser gives no sign of it for a while. */
  isAskedFor = false;
  onOpen?: (tab: Tab, opener: Tab) => void;
  private readonly openers = new Map<Tab, Tab | undefined>();
  /** A new tab is announced only once its first document has come, so that is followed from here. */
  private readonly opening = new Set<Request>();
  private readonly loadedByUrl = new Map<string, LoadedDocument>();
  private overLimit = new AbortController();

  constructor(
    first: Page,
    private readonly recorder: Recorder,
    private readonly cameraFor: (page: Page) => Camera,
    private readonly note: (note: string) => void,
  ) {
    this.current = this.adopt(first);
    const context = first.context();
    context.on('request', (request) => isForNewTab(request) && this.opening.add(request));
    context.on('requestfailed', (request) => this.opening.delete(request));
    context.on('requestfinished', (request) => this.opening.delete(request));
    context.on('response', (response) => {
      const loaded = { url: response.url(), status: response.status() };
      if (this.opening.has(response.request())) this.loadedByUrl.set(loaded.url, loaded);
    });
  }

  /** How the running step wants a confirmation or a prompt answered. */
  answerWith({ dialog, answer }: { dialog?: string; answer?: string }): void {
    this.acceptsDialog = dialog === 'accept' || (answer !== undefined && dialog === undefined);
    this.promptAnswer = answer;
  }

  /** The open ones, oldest first. */
  get all(): Tab[] {
    return [...this.openers.keys()];
  }

  get isOpening(): boolean {
    return this.opening.size > 0;
  }

  /** Rejects as soon as a tab over the limit was closed, since a later step might have needed it. */
  async withinLimit<T>(work: () => Promise<T>): Promise<T> {
    const { signal } = this.overLimit;
    try {
      signal.throwIfAborted();
      return await unlessAborted(work(), signal);
    } catch (error) {
      // The clean-up, or a live page's next step, starts without this error.
      if (error === signal.reason) this.overLimit = new AbortController();
      throw error;
    }
  }

  beginAction(): void {
    this.sinceAction = [];
    this.isAskedFor = false;
    this.fellBack = false;
  }

  /** A tab that the middle button or a held key opens has no opener to announce it. */
  expectTab(): void {
    const opener = this.current;
    this.isAskedFor = true;
    opener.page.context().once('page', async (page) => {
      if (!(await page.opener())) this.addTab(page, opener);
    });
  }

  switchTo(tab: Tab): void {
    this.current = tab;
    this.fellBack = false;
  }

  async close(tab: Tab): Promise<void> {
    this.forget(tab);
    await raced(tab.page.close(), TAB_CLOSE_MS).catch(() => {});
  }

  private adopt(page: Page, opener?: Tab): Tab {
    const tab = new Tab(page, this.recorder, this.cameraFor(page));
    this.recorder.follow(page);
    this.openers.set(tab, opener);
    page.on('dialog', (dialog) => {
      if (this.leavesDialogs) return;
      const note = answerDialog(dialog, this.acceptsDialog && tab === this.current, this.promptAnswer);
      if (note) this.note(note);
    });
    page.on('popup', (popup) => this.addTab(popup, tab));
    page.on('close', () => {
      if (!this.forget(tab)) return;
      this.fellBack = true;
      this.note('The tab closed itself. Steps go on in the one that opened it.');
    });
    return tab;
  }

  private reject(page: Page): void {
    page.on('popup', (popup) => this.reject(popup));
    page.close().catch(() => {});
    this.overLimit.abort(
      new TaskError(
        'BROWSER_ERROR',
        `The page opened more than ${MOST_TABS} tabs at once, which is the limit. If they are meant, close each with "tab: close".`,
      ),
    );
  }

  private addTab(page: Page, opener: Tab): void {
    if (this.openers.size >= MOST_TABS) {
      this.reject(page);
      return;
    }
    const tab = this.adopt(page, opener);
    const url = withoutFragment(page.url());
    const failure = /^(chrome-error:|about:(neterror|certerror))/.test(url) ? 'no answer' : undefined;
    tab.navigation.loaded = this.loadedByUrl.get(url) ?? { url, failure };
    this.loadedByUrl.delete(url);
    for (const request of this.opening) if (request.url() === url) this.opening.delete(request);
    this.sinceAction.push(tab);
    this.isAskedFor = false;
    this.onOpen?.(tab, opener);
  }

  /** True if steps have had to move to another tab. */
  private forget(tab: Tab): boolean {
    const opener = this.openers.get(tab);
    this.openers.delete(tab);
    this.sinceAction = this.sinceAction.filter((each) => each !== tab);
    const next = opener && this.openers.has(opener) ? opener : this.all.at(-1);
    if (tab !== this.current || !next) return false;
    this.switchTo(next);
    return true;
  }
}

function isForNewTab(request: Request): boolean {
  return request.isNavigationRequest() && !request.serviceWorker() && !frameOf(request);
}

/** Answers a JavaScript dialog, which stops its page until then. Gives what to tell the reader. */
function answerDialog(dialog: Dialog, confirms: boolean, answer?: string): string | undefined {
  const asks = dialog.type() === 'confirm' || dialog.type() === 'prompt';
  const accepts = !asks || confirms;
  // The page may close before its dialog is answered.
  (accepts ? dialog.accept(answer ?? dialog.defaultValue()) : dialog.dismiss()).catch(() => {});
  if (dialog.type() === 'beforeunload')
    return 'The page asked not to be left, as it does when it has unsaved changes. It was left anyway.';
  const outcome = !asks ? 'Closed' : accepts ? 'Accepted' : 'Dismissed';
  const remedy =
    dialog.type() === 'prompt' ? 'To fill it in, add "answer"' : 'To confirm it, add "dialog: accept"';
  return `${outcome} the dialog ${quoted(dialog.message())}.${accepts ? '' : ` ${remedy} to the step.`}`;
}

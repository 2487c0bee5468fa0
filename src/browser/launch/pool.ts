import type { Browser } from 'playwright';
import type { BrowserOptions } from '../../core/browser-options.js';
import { raced, TIMED_OUT } from '../../core/deadline.js';
import { TaskError, UsageError } from '../../core/errors.js';
import type { BrowserName, Settings } from '../../core/settings.js';
import { BROWSER_CLOSE_MS, CONTEXT_OPEN_MS } from '../../core/waits/browser.js';
import { isChromium } from '../chromium/devtools.js';
import { ReusedPage } from '../chromium/reused-page.js';
import { type BrowserRequest, type BrowserSource, UserBrowser } from '../context/user-browser.js';
import { reasonOf } from '../page/errors.js';
import { contextOptions, deviceNamed } from './context-options.js';
import { attach, launch } from './launch.js';
import { SparePages } from './spare-pages.js';

/** What cannot be set for one tab of someone's own browser. */
const WHOLE_CONTEXT = ['device', 'locale', 'timezone', 'proxy'] as const;

/** A run's browsers. One that crashes, hangs or has had too many contexts is started again. */
export class BrowserPool implements BrowserSource {
  private readonly running = new Map<BrowserName, Promise<Browser>>();
  /** Those that stopped answering. Tasks that are in them may yet finish. */
  private readonly hung: Browser[] = [];
  private readonly spares = new SparePages();
  /** False in a run of one task, where a wipe would only delay the end. */
  reusesPages = true;
  private isClosed = false;

  constructor(
    private readonly settings: Pick<Settings, 'headed' | 'browserPath' | 'browser' | 'cdp'>,
    private readonly recycler = new Recycler(),
  ) {}

  /** Starts what these specs need, or throws why it cannot be had, before any task runs. */
  async start(specs: { browser: BrowserOptions }[] = [{ browser: {} }]): Promise<void> {
    const wanted = specs.map(({ browser }) => browser);
    const unsettable = this.settings.cdp && WHOLE_CONTEXT.find((key) => wanted.some((each) => each[key]));
    if (unsettable)
      throw new UsageError(
        `--cdp uses your browser as it is, so \`browser.${unsettable}\` cannot be set. Remove one.`,
      );
    for (const device of new Set(wanted.flatMap((each) => each.device ?? []))) await deviceNamed(device);
    await Promise.all(wanted.map((each) => this.browser(each)));
  }

  async open(request: BrowserRequest): Promise<UserBrowser> {
    for (let tries = 1; ; tries++) {
      const starting = this.browser(request.options);
      const browser = await starting;
      const spare = await this.spares.take(browser, request.reuseKey);
      if (spare) return this.reusing(spare, UserBrowser.again(spare.page, request));
      const opening = this.create(browser, request);
      if (!this.settings.cdp && this.recycler.add(browser, opening))
        this.running.delete(this.nameFor(request.options));
      try {
        const opened = await raced(opening, CONTEXT_OPEN_MS);
        if (opened !== TIMED_OUT) return opened;
      } catch (error) {
        // It died under another task, and this one has done nothing yet.
        if (!browser.isConnected() && tries === 1) continue;
        throw new TaskError('BROWSER_ERROR', `The browser could not open a page: ${reasonOf(error)}.`);
      }
      opening.then((late) => late.close()).catch(() => {});
      this.hung.push(browser);
      const name = this.nameFor(request.options);
      if (this.running.get(name) === starting) this.running.delete(name);
      throw new TaskError('BROWSER_ERROR', 'The browser did not open a page in 30s.');
    }
  }

  /** Playwright kills a browser that is still there when the process exits. It only lets go of an attached one. */
  async close(): Promise<void> {
    this.isClosed = true;
    const closing = [...this.running.values(), ...this.recycler.retiring, ...this.hung].map(async (browser) =>
      (await browser).close(),
    );
    await raced(Promise.allSettled(closing), BROWSER_CLOSE_MS);
  }

  private async create(browser: Browser, request: BrowserRequest): Promise<UserBrowser> {
    const [theirs] = this.settings.cdp && !request.isFurtherUser ? browser.contexts() : [];
    if (theirs) return UserBrowser.beside(theirs, request);
    const context = await browser.newContext(await contextOptions(request.options));
    const opened = await UserBrowser.open(context, request);
    const { reuseKey } = request;
    const canWipe = this.reusesPages && !this.settings.cdp && isChromium(opened.context);
    return reuseKey && canWipe ? this.reusing(new ReusedPage(opened.tab.page, reuseKey), opened) : opened;
  }

  private reusing(reused: ReusedPage, opened: UserBrowser): UserBrowser {
    opened.releaseForReuse = () => this.spares.add(reused);
    return opened;
  }

  private nameFor(options: BrowserOptions): BrowserName {
    const { cdp, browser: chosen } = this.settings;
    return cdp ? 'chromium' : (chosen ?? options.name ?? 'chromium');
  }

  private browser(options: BrowserOptions): Promise<Browser> {
    const [{ cdp }, name] = [this.settings, this.nameFor(options)];
    const running = this.running.get(name);
    if (running) return running;
    if (this.isClosed) throw new TaskError('INTERRUPTED', 'The run has ended.');
    const starting = cdp ? attach(cdp) : launch(name, this.settings);
    const forget = () => this.running.get(name) === starting && this.running.delete(name);
    starting.then((browser) => browser.once('disconnected', forget), forget);
    this.running.set(name, starting);
    return starting;
  }
}

/** A browser's memory creeps up with every context that it has had. A new one costs about as much as one task. */
const CONTEXTS_PER_BROWSER = 200;

/** Counts each browser's contexts, and closes a browser at its limit once its last context has closed. */
export class Recycler {
  /** Browsers that take no more contexts, and have not closed yet. */
  readonly retiring = new Set<Browser>();
  private readonly counts = new WeakMap<Browser, { all: number; open: number }>();

  constructor(private readonly most = CONTEXTS_PER_BROWSER) {}

  /** True for the context that reaches the browser's limit. */
  add(browser: Browser, opening: Promise<UserBrowser>): boolean {
    const count = this.counts.get(browser) ?? { all: 0, open: 0 };
    this.counts.set(browser, count);
    count.open++;
    const leave = async () => {
      if (--count.open > 0 || !this.retiring.has(browser)) return;
      await raced(browser.close(), BROWSER_CLOSE_MS).catch(() => {});
      this.retiring.delete(browser);
    };
    opening.then(({ context }) => context.once('close', leave), leave);
    if (++count.all !== this.most) return false;
    this.retiring.add(browser);
    return true;
  }
}

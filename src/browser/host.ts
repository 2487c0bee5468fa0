import type { Browser } from 'playwright';
import { raced, TIMED_OUT } from '../core/deadline.js';
import { TaskError, UsageError } from '../core/errors.js';
import type { BrowserName, Settings } from '../core/settings.js';
import type { BrowserOptions } from '../core/spec.js';
import { contextOptions, deviceNamed } from './context-options.js';
import { reasonOf } from './errors.js';
import { attach, launch } from './launch.js';
import { ReusedPage } from './reused-page.js';
import { Visit, type VisitRequest, type Visits } from './visit.js';
import { Wear } from './wear.js';

const OPEN_MS = 30_000;
const CLOSE_MS = 10_000;

/** What cannot be set for one tab of someone's own browser. */
const WHOLE_CONTEXT = ['device', 'locale', 'timezone', 'proxy'] as const;

/** A run's browsers. One that dies, hangs or wears out is started again. */
export class BrowserHost implements Visits {
  private readonly running = new Map<BrowserName, Promise<Browser>>();
  /** Those that stopped answering. Tasks that are in them may yet finish. */
  private readonly retired: Browser[] = [];
  /** Wiped, and waiting for another task. */
  private readonly spares: ReusedPage[] = [];
  private isClosed = false;

  constructor(
    private readonly settings: Pick<Settings, 'headed' | 'browserPath' | 'browser' | 'cdp'>,
    private readonly wear = new Wear(),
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

  async visit(request: VisitRequest): Promise<Visit> {
    for (let tries = 1; ; tries++) {
      const starting = this.browser(request.options);
      const browser = await starting;
      const spare = this.takeSpare(browser, request);
      if (spare) return this.reusing(spare, Visit.again(spare.page, request));
      const opening = this.open(browser, request);
      if (!this.settings.cdp && this.wear.add(browser, opening))
        this.running.delete(this.nameFor(request.options));
      try {
        const visit = await raced(opening, OPEN_MS);
        if (visit !== TIMED_OUT) return visit;
      } catch (error) {
        // It died under another task, and this one has done nothing yet.
        if (!browser.isConnected() && tries === 1) continue;
        throw new TaskError('BROWSER_ERROR', `The browser could not open a page: ${reasonOf(error)}.`);
      }
      opening.then((late) => late.close()).catch(() => {});
      this.retired.push(browser);
      const name = this.nameFor(request.options);
      if (this.running.get(name) === starting) this.running.delete(name);
      throw new TaskError('BROWSER_ERROR', 'The browser did not open a page in 30s.');
    }
  }

  /** Playwright kills a browser that is still there when the process exits. It only lets go of an attached one. */
  async close(): Promise<void> {
    this.isClosed = true;
    const closing = [...this.running.values(), ...this.wear.worn, ...this.retired].map(async (browser) =>
      (await browser).close(),
    );
    await raced(Promise.allSettled(closing), CLOSE_MS);
  }

  private async open(browser: Browser, request: VisitRequest): Promise<Visit> {
    const [theirs] = this.settings.cdp && !request.isFurtherUser ? browser.contexts() : [];
    if (theirs) return Visit.beside(theirs, request);
    const visit = await Visit.open(await browser.newContext(await contextOptions(request.options)), request);
    const { reuseKey } = request;
    const canWipe = !this.settings.cdp && browser.browserType().name() === 'chromium';
    return reuseKey && canWipe ? this.reusing(new ReusedPage(visit.tab.page, reuseKey), visit) : visit;
  }

  private reusing(reused: ReusedPage, visit: Visit): Visit {
    visit.handOn = async () => {
      const isWiped = await reused.wipe();
      if (isWiped) this.spares.push(reused);
      return isWiped;
    };
    return visit;
  }

  /** Where none fits, the oldest makes way for the new context, so that they never outnumber the workers. */
  private takeSpare(browser: Browser, { reuseKey }: VisitRequest): ReusedPage | undefined {
    const index = this.spares.findIndex((spare) => spare.suits(browser, reuseKey));
    if (index >= 0) return this.spares.splice(index, 1)[0];
    const unwanted = this.spares.shift()?.page.context();
    unwanted?.close().catch(() => {});
    return undefined;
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

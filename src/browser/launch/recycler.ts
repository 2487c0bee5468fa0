import type { Browser } from 'playwright';
import { raced } from '../../core/deadline.js';
import { BROWSER_CLOSE_MS } from '../../core/waits/browser.js';
import type { UserBrowser } from '../context/user-browser.js';

/** A browser's memory creeps up with every context that it has had. A new one costs about as much as one task. */
const CONTEXTS_PER_BROWSER = 200;

/** Counts each browser's visits, and closes a worn one once its last visit has ended. */
export class Recycler {
  /** Those that take no more visits, and have not closed yet. */
  readonly retiring = new Set<Browser>();
  private readonly counts = new WeakMap<Browser, { all: number; open: number }>();

  constructor(private readonly most = CONTEXTS_PER_BROWSER) {}

  /** True for the visit that wears the browser out. */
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

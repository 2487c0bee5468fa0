import type { Browser } from 'playwright';
import type { ReusedPage } from '../chromium/reused-page.js';

interface Spare {
  reused: ReusedPage;
  /** Resolves to false if the wipe failed, and the page has been closed. */
  wiping: Promise<boolean>;
  isReady: boolean;
}

/** The pages of passed tasks, which are wiped while other tasks run. There is at most one more than there are workers. */
export class SparePages {
  private spares: Spare[] = [];

  /** False if the page cannot be wiped, and its owner must close it. */
  add(reused: ReusedPage): boolean {
    if (!reused.isWipeable) return false;
    const wiping = reused.wipe().then((isWiped) => {
      if (isWiped) spare.isReady = true;
      else this.drop(spare);
      return isWiped;
    });
    const spare: Spare = { reused, wiping, isReady: false };
    this.spares.push(spare);
    return true;
  }

  /** Undefined if the caller should open a new context. */
  async take(browser: Browser, key?: string): Promise<ReusedPage | undefined> {
    const suitable = this.spares.filter(({ reused }) => reused.suits(browser, key));
    // With only one being wiped, a second page is worth having: the next task then never waits for a wipe.
    const spare = suitable.find(({ isReady }) => isReady) ?? (suitable.length > 1 ? suitable[0] : undefined);
    if (!spare) {
      const unwanted = this.spares.find((each) => !suitable.includes(each));
      if (unwanted) this.drop(unwanted);
      return undefined;
    }
    this.spares = this.spares.filter((each) => each !== spare);
    return (await spare.wiping) ? spare.reused : undefined;
  }

  private drop(spare: Spare): void {
    this.spares = this.spares.filter((each) => each !== spare);
    spare.reused.page
      .context()
      .close()
      .catch(() => {});
  }
}

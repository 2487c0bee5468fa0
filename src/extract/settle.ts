import { requireContent } from '../browser/settling/page-health.js';
import { notSettled } from '../browser/settling/settler.js';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';

/** Waits until the page is ready to be read. With `scrolling`, spinners are ignored: an infinite list always has one. */
export async function settle(tab: Tab, deadline: Deadline, { scrolling = false } = {}): Promise<void> {
  const { settler, navigation } = tab;
  const waitForJobs = async () => {
    for (;;) {
      const work = (await settler.unfinished(deadline)).filter(({ kind }) => kind !== 'busy');
      if (work.length === 0 || !(await deadline.poll())) return notSettled(work, deadline);
    }
  };
  const problem =
    (await (scrolling ? waitForJobs() : settler.beforeRead(deadline))) ??
    navigation.errorPage({ allowRefusal: true });
  if (problem) throw problem;
  if (await tab.requests.failedRead('reading', deadline.within(0))) {
    await requireContent(tab, deadline);
    // The page has tried again, and is yet to draw what it got.
    await settle(tab, deadline, { scrolling });
  }
}

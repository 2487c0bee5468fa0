import { requireContent } from '../browser/settling/page-health.js';
import { notSettled } from '../browser/settling/settler.js';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';

/** Waits for a page that is fit to be read. An endless list may show a spinner until it is `scrolling` no more. */
export async function settle(tab: Tab, deadline: Deadline, { scrolling = false } = {}): Promise<void> {
  const { settler, navigation } = tab;
  const outlastJobs = async () => {
    for (;;) {
      const work = (await settler.unfinished(deadline)).filter(({ kind }) => kind !== 'busy');
      if (work.length === 0 || !(await deadline.poll())) return notSettled(work, deadline);
    }
  };
  const problem =
    (await (scrolling ? outlastJobs() : settler.beforeRead(deadline))) ??
    navigation.errorPage({ allowRefusal: true });
  if (problem) throw problem;
  if (await tab.requests.failedRead('reading', deadline.within(0))) {
    await requireContent(tab, deadline);
    // The page has tried again, and is yet to draw what it got.
    await settle(tab, deadline, { scrolling });
  }
}

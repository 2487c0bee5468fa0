import { requireContent } from '../../browser/settling/health.js';
import { notSettled } from '../../browser/settling/settle.js';
import type { Tab } from '../../browser/tab.js';
import type { Deadline } from '../../core/deadline.js';
import type { ErrorCode } from '../../core/errors.js';

interface Manner {
  /** An endless list may show a spinner until it is scrolled no more. */
  scrolling?: boolean;
  /** How data that has failed to come ends the step. */
  failsAs?: ErrorCode;
}

/** Waits for a page that is fit to be read. */
export async function settle(tab: Tab, deadline: Deadline, manner: Manner = {}): Promise<void> {
  const { settler, navigation, requests } = tab;
  const outlastJobs = async () => {
    for (;;) {
      const work = (await settler.unfinished(deadline)).filter(({ kind }) => kind !== 'busy');
      if (work.length === 0 || !(await deadline.poll())) return notSettled(work, deadline);
    }
  };
  const problem =
    (await (manner.scrolling ? outlastJobs() : settler.beforeRead(deadline))) ??
    navigation.trouble({ allowRefusal: true });
  if (problem) throw problem;
  if (!(await requests.failedRead('reading', deadline.within(0)))) return;
  await requireContent(tab, deadline, manner.failsAs);
  // The page has tried again, and is yet to draw what it got.
  await settle(tab, deadline, manner);
}

import { asCrash } from '../browser/errors.js';
import { raced } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { Phase } from '../core/results.js';
import type { StepContext } from '../steps/definition.js';
import { PopupWatch } from '../steps/popups/index.js';
import { clipboardOf } from '../steps/verbs/clipboard.js';

/** A call fails a moment before its tab is known to have closed. */
const CLOSING_MS = 500;

/** Performs a phase amid what a page does unasked. One that sends no input goes on when its tab closes itself. */
export async function watched<T>(
  context: StepContext,
  phase: Phase,
  sendsInput: boolean,
  work: () => Promise<T>,
): Promise<T> {
  const { tab, tabs } = context.visit;
  await clipboardOf(context);
  try {
    return await PopupWatch.of(context).during(context, phase, work);
  } catch (error) {
    const isClosed = (error instanceof TaskError ? error : asCrash(error))?.code === 'BROWSER_ERROR';
    if (!isClosed || sendsInput || tabs.all[0] === tab) throw error;
    if (!tab.page.isClosed())
      await raced(new Promise((closed) => tab.page.once('close', closed)), CLOSING_MS);
    if (tabs.current === tab || tabs.current.page.isClosed()) throw error;
    return work();
  }
}

import { TaskClipboard } from '../browser/context/clipboard.js';
import { asCrash } from '../browser/page/errors.js';
import { raced } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { Phase } from '../core/results.js';
import type { Spec } from '../core/spec.js';
import { TAB_CLOSE_EVENT_MS } from '../core/waits/browser.js';
import { contentsOf } from '../lock/spec-contents.js';
import { behaviourOf } from '../verbs/index.js';
import type { RunningStep } from './step-context.js';

/** Performs a phase amid what a page does unasked. One that sends no input goes on when its tab closes itself. */
export async function watched<T>(
  context: RunningStep,
  phase: Phase,
  sendsInput: boolean,
  work: () => Promise<T>,
): Promise<T> {
  const { browser, spec } = context;
  const { tab, tabs } = browser;
  // The page may copy something in any step.
  if (!browser.clipboard && usesClipboard(spec)) browser.clipboard = await TaskClipboard.on(tab.page);
  try {
    return await context.popups.during(context, phase, work);
  } catch (error) {
    const isClosed = (error instanceof TaskError ? error : asCrash(error))?.code === 'BROWSER_ERROR';
    if (!isClosed || sendsInput || tabs.all[0] === tab) throw error;
    if (!tab.page.isClosed())
      await raced(new Promise((closed) => tab.page.once('close', closed)), TAB_CLOSE_EVENT_MS);
    if (tabs.current === tab || tabs.current.page.isClosed()) throw error;
    return work();
  }
}

function usesClipboard(spec: Spec): boolean {
  return contentsOf(spec).steps.some((step) => behaviourOf(step).usesClipboard?.(step.args));
}

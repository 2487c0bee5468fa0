// A grid sets timers at every scroll, and any of them may draw rows. Running them is quicker than waiting for them.

import { SETTLE_TIMER_MS } from '../../core/waits/settling.js';
import { nextFrame } from '../activity/activity.js';
import { native, pending } from '../activity/jobs.js';
import { busyWorkers } from '../activity/streams.js';
import { type Timer, timers } from '../activity/timers.js';

const MOST_RUNS = 200;

/** While an answer is awaited, a timer may be its time limit. */
const awaitsAnswer = () => busyWorkers.size > 0 || [...pending].some(({ request }) => request);

/**
 * Runs the timers that were caused since that time, and that a read would wait for, in their order. The page's
 * clock stays, so a timer that checks the time sets itself again. That one is left to be waited for.
 */
export async function runTimersSince(since: number): Promise<void> {
  await nextFrame();
  const isDue = ({ job: { origin, background, delay = 0, ancestry } }: Timer) =>
    origin >= since &&
    !background &&
    delay <= SETTLE_TIMER_MS.read &&
    new Set(ancestry).size === ancestry.length;
  for (let runs = 0; runs < MOST_RUNS && !awaitsAnswer(); runs++) {
    const [timer] = [...timers.values()].filter(isDue).sort((a, b) => a.due - b.due);
    if (!timer) return;
    timer.runEarly();
    // What it promised goes before the next timer.
    await new Promise((resolve) => native.setTimeout(resolve));
  }
}

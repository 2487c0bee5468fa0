// Skips the delays that only serve the eye: an action's animations, the timers that end them, and a grid's timers
// after a scroll. Any other timer takes its time: it may be a time limit for work that cannot be seen, such as IndexedDB.

import { ANIMATION_TIMER_MS, SKIPPED_TIMER_MS } from '../../core/waits/page-script.js';
import { SETTLE_TIMER_MS } from '../../core/waits/settling.js';
import { scanMessages } from '../notices.js';
import { refOf } from '../refs.js';
import { latestStart, statedStart } from './animation-start.js';
import { awaitedLoops, loopsStoppedBy } from './idle-loops.js';
import type { Job } from './jobs.js';
import { busyWorkers, pending } from './jobs.js';
import { nextTask } from './message-tasks.js';
import type { Timer } from './timers.js';
import { pageNow, runAsIfDue, timers } from './timers.js';
import { tally } from './write-notes.js';

/** A carousel starts its next animation as the last one ends. */
const MOST_FINISHES = 3;
const MOST_LOOP_TURNS = 60;
const MOST_SCROLL_TIMERS = 200;

export interface SkipRequest {
  actionAt: number;
  /** False while something is under way that the page cannot see for itself. */
  mayRunTimers: boolean;
}

interface Skipped {
  actionAt: number;
  finishes: Map<unknown, number>;
  animations: { since: number; length: number }[];
}

let skipped: Skipped | undefined;

const timersInOrder = () => [...timers.values()].sort((a, b) => a.due - b.due);

function mayFinish(key: unknown, { finishes }: Skipped): boolean {
  const count = finishes.get(key) ?? 0;
  finishes.set(key, count + 1);
  return count < MOST_FINISHES;
}

function finish(animation: Animation, skipped: Skipped): boolean {
  const effect = animation.effect as KeyframeEffect;
  const key = `${effect.target && refOf(effect.target)} ${(animation as CSSTransition).transitionProperty}`;
  const isOwn = latestStart(animation) >= skipped.actionAt;
  if (!isOwn || animation.playbackRate <= 0 || !mayFinish(key, skipped)) return false;
  skipped.animations.push({
    since: statedStart(animation),
    length: Number(effect.getComputedTiming().endTime),
  });
  animation.finish();
  return true;
}

function endsAnimation({ since, delay = 0 }: Job, { animations }: Skipped): boolean {
  const { apart, margin } = ANIMATION_TIMER_MS;
  return animations.some(
    (each) =>
      Math.abs(each.since - since) < apart && delay >= each.length - 1 && delay <= each.length + margin,
  );
}

/** Gives a function that takes one step, and says whether there was any. The page should draw a frame between two. */
export function delaySkipper({ actionAt, mayRunTimers }: SkipRequest) {
  if (skipped?.actionAt !== actionAt) skipped = { actionAt, finishes: new Map(), animations: [] };
  const [current, requests] = [skipped, tally.requests];
  const isShort = ({ job }: Timer) => Number(job.delay) <= SKIPPED_TIMER_MS;
  const isIdle = () =>
    // Node has to judge a request that has begun since it asked.
    tally.requests === requests &&
    document.readyState === 'complete' &&
    ![...pending].some(({ request, background }) => request && !background);

  /** The next that is due, if it or the first after some turns of fast loops may be skipped. */
  const nextTimer = () => {
    // One that only stops a loop keeps its time, and holds up no other.
    const inOrder = timersInOrder().filter((timer) => !loopsStoppedBy(timer));
    const wanted = inOrder.find((timer) => !timer.job.background || !isShort(timer));
    const maySkip = wanted && isShort(wanted) && endsAnimation(wanted.job, current);
    // What a skipped timer sets off could overtake a longer one that is due soon.
    const isLongNear = inOrder.some(
      (timer) => !isShort(timer) && !timer.job.background && timer.due < pageNow() + 2 * SKIPPED_TIMER_MS,
    );
    const [first] = inOrder;
    if (!first || !mayRunTimers || isLongNear || !isIdle()) return undefined;
    // A loop that is awaited only to see whether it has anything to do.
    const isTried = () => isShort(first) && awaitedLoops().includes(first) && mayFinish(first, current);
    return maySkip || isTried() ? first : undefined;
  };

  return async (animations: Animation[]): Promise<boolean> => {
    const hasFinished = animations.filter((animation) => finish(animation, current)).length > 0;
    for (let turns = 0, timer = nextTimer(); timer && turns < MOST_LOOP_TURNS; turns++, timer = nextTimer()) {
      // The timer may remove a toast that has not been seen yet.
      scanMessages();
      runAsIfDue(timer);
      if (!timer.job.background) return true;
      await nextTask();
    }
    return hasFinished;
  };
}

/**
 * A grid sets timers at every scroll, and any of them may draw rows. This runs those that a read would wait for. The
 * page's clock stays, so a timer that checks the time sets itself again. That one is left to be waited for.
 */
export async function skipScrollDelays(scrolledAt: number): Promise<void> {
  const isDue = ({ job: { origin, background, delay = 0, ancestry } }: Timer) =>
    origin >= scrolledAt &&
    !background &&
    delay <= SETTLE_TIMER_MS.read &&
    new Set(ancestry).size === ancestry.length;
  // While an answer is awaited, a timer may be its time limit.
  const awaitsAnswer = () => busyWorkers.size > 0 || [...pending].some(({ request }) => request);
  for (let runs = 0; runs < MOST_SCROLL_TIMERS && !awaitsAnswer(); runs++) {
    const timer = timersInOrder().find(isDue);
    if (!timer) return;
    timer.runEarly();
    // What it promised goes before the next timer.
    await nextTask();
  }
}

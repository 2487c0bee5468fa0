// Fast-forwards the page's delayed work, such as a write behind an Undo toast or an autosave.

import {
  FAST_FORWARD_LIMIT_MS,
  FAST_FORWARD_READ_MS,
  PAGE_RETRY_MS,
  REFUSAL_REACTION_MS,
  SHORTEST_DELAY_MS,
  WEB_WORKER_SEND_MS,
} from '../../core/waits/page-script.js';
import { latestStart } from './animation-start.js';
import { nextFrame } from './frames.js';
import { busyWorkers, type Job, native, pending } from './jobs.js';
import { hasLongTasksSince, messageTasksDone, nextTask } from './message-tasks.js';
import { pageNow, setClockTo, type Timer, timers } from './timers.js';
import { tally } from './write-notes.js';

/** A longer chain of requests from one turn of a loop is a poll that needs no timer. */
const MOST_REQUESTS_OF_A_TURN = 5;
/** A loop that goes on writing something new is reporting, not emptying a queue. */
const MOST_WRITES_OF_A_LOOP = 10;
const MOST_RUNS = 1000;

interface Round {
  startedAt: number;
  latestDue: number;
  /** The timers that were there at the start and have not run yet. */
  waiting: Set<Timer>;
  /** How many more times each kind of timer may write. */
  allowance: Map<string, number>;
  last?: { kind: string; before: typeof tally };
  runs: number;
}

let round: Round | undefined;

/** A timer that only read, or sent what had been sent before, is a poll. */
function countLastWrites({ last, allowance }: Round): void {
  if (!last || tally.requests === last.before.requests) return;
  const left = allowance.get(last.kind) ?? MOST_WRITES_OF_A_LOOP;
  allowance.set(last.kind, tally.newWrites > last.before.newWrites ? left - 1 : 0);
}

/** The input's own timers run on. A loop from before it, which may save what has changed, gets one turn. */
function nextTimer({ waiting, allowance, latestDue }: Round, inputAt: number): Timer | undefined {
  const isDue = (timer: Timer) => {
    const { origin, background, delay = 0 } = timer.job;
    if (timer.due > latestDue || (background && delay < SHORTEST_DELAY_MS)) return false;
    if (origin < inputAt) return background && waiting.has(timer);
    return waiting.has(timer) || allowance.get(timer.kind) !== 0;
  };
  return [...timers.values()].filter(isDue).sort((a, b) => a.due - b.due)[0];
}

/** Some toasts are timed by their progress bar. */
function finishAnimations(inputAt: number): boolean {
  const timed = document.getAnimations().filter((animation) => {
    const length = Number(animation.effect?.getComputedTiming().endTime);
    const isNew = latestStart(animation) >= inputAt;
    return animation.playState === 'running' && isNew && length > 1000 && length <= FAST_FORWARD_LIMIT_MS;
  });
  for (const animation of timed) animation.finish();
  return timed.length > 0;
}

/**
 * Runs timers early, in their order, until one sends something or none is left. Calls with the same
 * `startedAt` carry on from each other. `inputAt` is the time of the first input to this document.
 */
export async function fastForward(startedAt: number, inputAt: number): Promise<'busy' | 'ran' | 'idle'> {
  if (round?.startedAt !== startedAt) {
    const waiting = new Set(timers.values());
    round = {
      startedAt,
      latestDue: pageNow() + FAST_FORWARD_LIMIT_MS,
      waiting,
      allowance: new Map(),
      runs: 0,
    };
  }
  const current = round;
  await messageTasksDone();
  // A poll that goes on at its own pace would never leave a gap.
  const isAwaited = ({ request, since, background, afterEarlyTimer = Infinity }: Job) =>
    request &&
    since >= startedAt &&
    native.now() - since < FAST_FORWARD_READ_MS &&
    (!background || afterEarlyTimer <= MOST_REQUESTS_OF_A_TURN);
  for (let hasDrawn = current.runs === 0; current.runs < MOST_RUNS; ) {
    if ([...pending].some(isAwaited) || hasLongTasksSince(inputAt)) return 'busy';
    if ([...busyWorkers.values()].some((at) => at >= inputAt && native.now() - at < WEB_WORKER_SEND_MS))
      return 'busy';
    countLastWrites(current);
    current.last = undefined;
    const timer = nextTimer(current, inputAt);
    if (!timer && !finishAnimations(inputAt) && hasDrawn) break;
    // What has run may set its next timer only as the page is drawn.
    hasDrawn = !timer;
    current.runs++;
    if (!timer) {
      await nextFrame();
      continue;
    }
    current.waiting.delete(timer);
    current.last = { kind: timer.kind, before: { ...tally } };
    setClockTo(timer.due);
    timer.runEarly();
    await nextTask();
  }
  return current.runs > 0 ? 'ran' : 'idle';
}

/** Whether something that could send a refused request again has yet to run, and will within `ms`. */
export async function mayTryAgain(refusedAt: number, ms: number): Promise<boolean> {
  await nextFrame();
  const limit = refusedAt + REFUSAL_REACTION_MS;
  const isAsking = [...pending].some(
    ({ request, background, origin }) => request && !background && origin < limit,
  );
  const couldRetry = ({ job, armedAt, due }: Timer) => {
    const isReaction = armedAt > refusedAt - REFUSAL_REACTION_MS;
    if (due > pageNow() + Math.min(ms, PAGE_RETRY_MS[isReaction ? 'reaction' : 'loop'])) return false;
    return job.background ? armedAt < limit : isReaction && job.origin < limit;
  };
  return isAsking || [...timers.values()].some(couldRetry);
}

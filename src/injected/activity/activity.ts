// What the page is still doing: loading, timers, requests, animations and busy indicators.

import { PAGE_LEAVING_MS } from '../../core/waits/page-script.js';
import type { Tree } from '../dom/tree.js';
import { treesUnder } from '../dom/tree.js';
import { latestStart } from './animation-start.js';
import { busySigns } from './busy-signs.js';
import { nextFrame } from './frames.js';
import { isIdle, loopsStoppedBy } from './idle-loops.js';
import type { Job } from './jobs.js';
import { native, pending, type Work } from './jobs.js';
import type { SkipRequest } from './skip-delays.js';
import { delaySkipper } from './skip-delays.js';
import { pageNow, type Timer, tickInterval, timers } from './timers.js';

export interface Activity {
  work: Work[];
  /** See `tickInterval`. */
  tick: number;
  /** A timer is pending that is too long to be waited for. */
  hasLongTimer: boolean;
  hasSkipped: boolean;
}

const COSMETIC = /color|shadow|outline|background|border|fill|stroke|filter|decoration/;

const MOST_SKIPS = 12;

const startedAt = native.now();
let leftAt = 0;
let isParsed = document.readyState !== 'loading';

const noteLeaving = () => (leftAt = native.now());

export function watchDocument(): void {
  document.addEventListener('DOMContentLoaded', () => (isParsed = true));
  // A navigation has begun here a moment before Node hears of its request.
  window.addEventListener('beforeunload', noteLeaving);
}

/** With a listener, the browser has to ask the page before it loads the next one. */
export function unwatchLeaving(): void {
  window.removeEventListener('beforeunload', noteLeaving);
}

function loading(): Work[] {
  if (native.now() - leftAt < PAGE_LEAVING_MS)
    return [{ what: 'leaving the page', since: leftAt, kind: 'job' }];
  if (document.readyState === 'complete') return [];
  return [{ what: 'loading the page', since: startedAt, kind: isParsed ? 'minor' : 'job' }];
}

/** Whether it is running, and changes more than a colour or a shadow. */
export function isMoving(animation: Animation): boolean {
  const isCosmetic = animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty);
  return animation.playState === 'running' && !isCosmetic;
}

function animations(longest: number, roots: Tree[]): Animation[] {
  const timeLeft = ({ effect, currentTime }: Animation) =>
    Number(effect?.getComputedTiming().endTime) - Number(currentTime);
  const moving = roots.flatMap((root) => root.getAnimations()).filter(isMoving);
  // The long ones are noted too, so that the next input is not taken for their cause.
  moving.forEach(latestStart);
  return moving.filter((animation) => timeLeft(animation) <= longest);
}

const jobs = (longest: number) =>
  [...pending].filter(({ background, delay = 0 }) => !background && delay <= longest);

/** The timers whose turn is still to be waited for. Only a read waits for the end of a loop that has turned idle. */
function awaitedFor(timer: Timer, isForAction: boolean): Timer[] {
  const loops = isForAction ? loopsStoppedBy(timer) : undefined;
  return loops ? loops.filter((loop) => !isIdle(loop)) : [timer];
}

function toWork(jobs: Job[], isForAction: boolean): Work[] {
  const timerOf = new Map([...timers.values()].map((timer) => [timer.job, timer]));
  return jobs.flatMap((job) => {
    const { what, since, request } = job;
    const timer = timerOf.get(job);
    const awaited = timer && awaitedFor(timer, isForAction);
    if (awaited?.length === 0) return [];
    const dueAt = awaited && Math.max(...awaited.map(({ due }) => due)) - pageNow() + native.now();
    return { what, since, request, kind: 'job', hasEnded: !pending.has(job), dueAt };
  });
}

/**
 * Timers and animations longer than `longest` ms do not count as work. With `skip`, the delays of the action that
 * began then are skipped first.
 */
export async function activity(longest: number, afterFrame: boolean, skip?: SkipRequest): Promise<Activity> {
  let earlier: Job[] = [];
  let roots: Tree[];
  const skipOnce = skip && delaySkipper(skip);
  let frames = 0;
  do {
    if (afterFrame || frames > 0) {
      earlier = jobs(longest);
      await nextFrame();
    }
    roots = treesUnder(document);
  } while (++frames < MOST_SKIPS && (await skipOnce?.(animations(longest, roots))));
  const hasLongTimer = [...pending].some(({ delay = 0 }) => delay > longest);
  const work = [
    ...loading(),
    ...toWork([...new Set([...earlier, ...jobs(longest)])], skip !== undefined),
    ...animations(longest, roots).map(
      (animation): Work => ({ what: 'an animation', since: latestStart(animation), kind: 'minor' }),
    ),
    ...busySigns(roots),
  ];
  return { work, tick: tickInterval(), hasLongTimer, hasSkipped: frames > 1 };
}

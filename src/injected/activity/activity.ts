// What the page is still doing.

import { ANIMATION_FRAME_TIMEOUT_MS, PAGE_LEAVING_MS } from '../../core/waits/page-script.js';
import { descendants } from '../dom/tree.js';
import { busySigns } from './busy.js';
import type { Work } from './jobs.js';
import { native, pending } from './jobs.js';
import { tickInterval } from './timers.js';

export interface Activity {
  work: Work[];
  /** See `tickInterval`. */
  tick: number;
  /** A timer is pending that is too long to be waited for. */
  hasLongTimer: boolean;
}

const COSMETIC = /color|shadow|outline|background|border|fill|stroke|filter|decoration/;

const startedAt = native.now();
let leftAt = 0;
let isParsed = document.readyState !== 'loading';

export function watchDocument(): void {
  document.addEventListener('DOMContentLoaded', () => (isParsed = true));
  // A navigation has begun here a moment before Node hears of its request.
  window.addEventListener('beforeunload', () => (leftAt = native.now()));
}

function loading(): Work[] {
  if (native.now() - leftAt < PAGE_LEAVING_MS)
    return [{ what: 'leaving the page', since: leftAt, kind: 'job' }];
  if (document.readyState === 'complete') return [];
  return [{ what: 'loading the page', since: startedAt, kind: isParsed ? 'minor' : 'job' }];
}

function animations(longest: number, roots: (Document | ShadowRoot)[]): Work[] {
  const isWork = (animation: Animation) => {
    const left = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
    const isCosmetic = animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty);
    return animation.playState === 'running' && left <= longest && !isCosmetic;
  };
  return roots
    .flatMap((root) => root.getAnimations())
    .filter(isWork)
    .map((animation) => ({
      what: 'an animation',
      since: native.now() - Number(animation.currentTime),
      kind: 'minor',
    }));
}

/** Lets the page draw, and run whatever it put off until then. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    native.requestAnimationFrame(() => native.setTimeout(resolve));
    native.setTimeout(resolve, ANIMATION_FRAME_TIMEOUT_MS);
  });
}

function jobs(longest: number): Work[] {
  const awaited = [...pending].filter(({ background, delay = 0 }) => !background && delay <= longest);
  return awaited.map(({ what, since, request }) => ({ what, since, request, kind: 'job' }));
}

/** Timers and animations with more than `longest` ms to them are not work that anyone waits for. */
export async function activity(longest: number, afterFrame: boolean): Promise<Activity> {
  // A job that ends during the frame still counts: what it sets off may not have started yet.
  const earlier = afterFrame ? jobs(longest) : [];
  if (afterFrame) await nextFrame();
  const elements = descendants(document);
  const hasLongTimer = [...pending].some(({ delay = 0 }) => delay > longest);
  const work = [
    ...loading(),
    ...jobs(longest),
    ...animations(longest, [document, ...elements.flatMap((element) => element.shadowRoot ?? [])]),
    ...busySigns(elements),
    ...earlier,
  ];
  return { work, tick: tickInterval(), hasLongTimer };
}

// What the page is still doing: loading, timers, requests, animations and busy indicators.

import { clip } from '../../core/text.js';
import { ANIMATION_FRAME_TIMEOUT_MS, PAGE_LEAVING_MS } from '../../core/waits/page-script.js';
import { pageVocabulary } from '../../core/words/index.js';
import { describe } from '../dom/controls.js';
import { isInRecord } from '../dom/records.js';
import { descendants, parentOf, textNodesUnder } from '../dom/tree.js';
import { isInViewport, isVisible } from '../visibility/visibility.js';
import type { Job } from './jobs.js';
import { hasHadInput, native, pending, type Work } from './jobs.js';
import type { SkipRequest } from './skip-delays.js';
import { delaySkipper } from './skip-delays.js';
import { tickInterval } from './timers.js';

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

/** Whether it is running, and changes more than a colour or a shadow. */
export function isMoving(animation: Animation): boolean {
  const isCosmetic = animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty);
  return animation.playState === 'running' && !isCosmetic;
}

function animations(longest: number, elements: Element[]): Animation[] {
  const timeLeft = ({ effect, currentTime }: Animation) =>
    Number(effect?.getComputedTiming().endTime) - Number(currentTime);
  return [document, ...elements.flatMap((element) => element.shadowRoot ?? [])]
    .flatMap((root) => root.getAnimations())
    .filter((animation) => isMoving(animation) && timeLeft(animation) <= longest);
}

/** Lets the page draw a frame and run the callbacks that wait for it. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    native.requestAnimationFrame(() => native.setTimeout(resolve));
    native.setTimeout(resolve, ANIMATION_FRAME_TIMEOUT_MS);
  });
}

const jobs = (longest: number) =>
  [...pending].filter(({ background, delay = 0 }) => !background && delay <= longest);

function toWork(job: Job): Work {
  const { what, since, request } = job;
  return { what, since, request, kind: 'job', hasEnded: !pending.has(job) };
}

/**
 * Timers and animations longer than `longest` ms do not count as work. With `skip`, the delays of the action that
 * began then are skipped first.
 */
export async function activity(longest: number, afterFrame: boolean, skip?: SkipRequest): Promise<Activity> {
  let earlier: Job[] = [];
  let elements: Element[];
  const skipOnce = skip && delaySkipper(skip);
  let frames = 0;
  do {
    if (afterFrame || frames > 0) {
      earlier = jobs(longest);
      await nextFrame();
    }
    elements = descendants(document);
  } while (++frames < MOST_SKIPS && (await skipOnce?.(animations(longest, elements))));
  const hasLongTimer = [...pending].some(({ delay = 0 }) => delay > longest);
  const work = [
    ...loading(),
    ...[...new Set([...earlier, ...jobs(longest)])].map(toWork),
    ...animations(longest, elements).map(
      ({ currentTime }): Work => ({
        what: 'an animation',
        since: native.now() - Number(currentTime),
        kind: 'minor',
      }),
    ),
    ...busySigns(elements),
  ];
  return { work, tick: tickInterval(), hasLongTimer, hasSkipped: frames > 1 };
}

const BUSY = '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])';
const BUSY_CLASS = /(^|[\s_-])(spinner|loading|loader|skeleton)($|[\s_-])/i;
let busyText: RegExp | undefined;

function isBusyText(text: string): boolean {
  busyText ??= new RegExp(String.raw`^\s*${pageVocabulary.pattern('busy')}(?:\.{2,3}|…+|。{3})?\s*$`, 'i');
  return busyText.test(text);
}

const firstSeen = new WeakMap<Element, number>();

/** An icon says it in its label. */
const labelOf = (element: Element) => element.getAttribute('aria-label') ?? element.getAttribute('alt') ?? '';
const wordsOf = (element: Element) => (isBusyText(labelOf(element)) ? labelOf(element) : element.textContent);

function isRecordState(element: Element): boolean {
  const isControl = element.closest('button, [role=button], [role=status], [aria-live]') !== null;
  return !isControl && !pageVocabulary.has('pageLoading', wordsOf(element)) && isInRecord(element);
}

function busySigns(elements: Element[]): Work[] {
  const stated = elements.filter((element) => element.matches(BUSY));
  const written = textNodesUnder(document).flatMap((node) =>
    node.length < 200 && isBusyText(node.data) ? (parentOf(node) ?? []) : [],
  );
  const labelled = elements.filter((element) => isBusyText(labelOf(element)));
  const worded = [...written, ...labelled].filter((element) => !isRecordState(element));
  const styled = elements.filter((element) => BUSY_CLASS.test(element.getAttribute('class') ?? ''));
  return [...new Set([...stated, ...worded, ...styled])].flatMap((element) => {
    if (!isVisible(element) || (!stated.includes(element) && !isInViewport(element))) {
      firstSeen.delete(element);
      return [];
    }
    const isSure =
      stated.includes(element) || (worded.includes(element) && /[.…。]\s*$/.test(wordsOf(element)));
    // A spinner that is there before any input is as likely to be decoration as a sign of work.
    const since =
      firstSeen.get(element) ?? (isSure || worded.includes(element) || hasHadInput() ? native.now() : 0);
    firstSeen.set(element, since);
    return { what: `${clip(describe(element), 80)} showing busy`, since, kind: isSure ? 'busy' : 'minor' };
  });
}

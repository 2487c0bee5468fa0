// What the page is still doing.
import { clip } from '../../../core/text.js';
import { describe } from '../controls.js';
import { descendants, parentOf, textNodesUnder } from '../tree.js';
import { isInViewport, isVisible } from '../visibility/visibility.js';
import { hasHadInput, native, pending } from './jobs.js';
import { tickInterval } from './timers.js';

export interface Work {
  what: string;
  /** When it started, by the clock that Node has too. */
  since: number;
  /** `busy` is the page's own word. `minor` is worth a short wait, but may be mere decoration. */
  kind: 'job' | 'busy' | 'minor';
}

export interface Activity {
  work: Work[];
  /** See `tickInterval`. */
  tick: number;
}

const BUSY = '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])';
const BUSY_CLASS = /(^|[\s_-])(spinner|loading|loader|skeleton)($|[\s_-])/i;
const BUSY_TEXT =
  /^\s*(?:loading|please wait|加载中|正在加载|请稍[候等]|(?:loading|saving|searching|submitting|processing|sending|updating|fetching|uploading)[\w ]{0,20}(?=[.…])|(?:正在\S{2,4}|\S{2,4}中)(?=[.…。]{2}|…))(?:\.{2,3}|…+|。{3})?\s*$/i;
const COSMETIC = /color|shadow|outline|background|border|fill|stroke|filter|decoration/;
const LEAVING_MS = 1000;

const startedAt = native.now();
const firstSeen = new WeakMap<Element, number>();
let leftAt = 0;
let isParsed = document.readyState !== 'loading';

export function watchDocument(): void {
  document.addEventListener('DOMContentLoaded', () => (isParsed = true));
  // A navigation has begun here a moment before Node hears of its request.
  window.addEventListener('beforeunload', () => (leftAt = native.now()));
}

function loading(): Work[] {
  if (native.now() - leftAt < LEAVING_MS) return [{ what: 'leaving the page', since: leftAt, kind: 'job' }];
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

function busySigns(elements: Element[]): Work[] {
  const stated = elements.filter((element) => element.matches(BUSY));
  const worded = textNodesUnder(document).flatMap((node) =>
    node.length < 200 && BUSY_TEXT.test(node.data) ? (parentOf(node) ?? []) : [],
  );
  const styled = elements.filter((element) => BUSY_CLASS.test(element.getAttribute('class') ?? ''));
  return [...new Set([...stated, ...worded, ...styled])].flatMap((element) => {
    if (!isVisible(element) || (!stated.includes(element) && !isInViewport(element))) {
      firstSeen.delete(element);
      return [];
    }
    const isSure =
      stated.includes(element) || (worded.includes(element) && /[.…。]\s*$/.test(element.textContent));
    // A spinner that is there before any input is as likely to be decoration as a sign of work.
    const since =
      firstSeen.get(element) ?? (isSure || worded.includes(element) || hasHadInput() ? native.now() : 0);
    firstSeen.set(element, since);
    return { what: `${clip(describe(element), 80)} showing busy`, since, kind: isSure ? 'busy' : 'minor' };
  });
}

/** Lets the page draw, and run whatever it put off until then. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    native.requestAnimationFrame(() => native.setTimeout(resolve));
    // A tab in the background draws no frames.
    native.setTimeout(resolve, 100);
  });
}

function jobs(longest: number): Work[] {
  const awaited = [...pending].filter(({ background, delay = 0 }) => !background && delay <= longest);
  return awaited.map(({ what, since }) => ({ what, since, kind: 'job' }));
}

/** Timers and animations with more than `longest` ms to them are not work that anyone waits for. */
export async function activity(longest: number, afterFrame: boolean): Promise<Activity> {
  // A job that ends during the frame still counts: what it sets off may not have started yet.
  const earlier = afterFrame ? jobs(longest) : [];
  if (afterFrame) await nextFrame();
  const elements = descendants(document);
  const work = [
    ...loading(),
    ...jobs(longest),
    ...animations(longest, [document, ...elements.flatMap((element) => element.shadowRoot ?? [])]),
    ...busySigns(elements),
    ...earlier,
  ];
  return { work, tick: tickInterval() };
}

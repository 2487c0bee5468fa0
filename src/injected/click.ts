// Gets an element ready for a real click in one call, and checks as the click arrives that it has hit the element.
import { INPUT_GUARD_MS } from '../core/waits/page-script.js';
import { isMoving } from './activity/activity.js';
import { nextFrame } from './activity/frames.js';
import { native } from './activity/jobs.js';
import { closestMatch, encloses, hitAt, lineage } from './dom/tree.js';
import { bringIntoView, surfaceOf } from './pointer.js';
import type { Ref } from './refs.js';
import { refOf } from './refs.js';
import type { Point } from './targets/point.js';
import { isVisible } from './visibility/visibility.js';

export interface ClickPlan {
  /** What to click: the element, or the label that stands in for it. */
  ref: Ref;
  /** From the top left corner of that. Undefined for its middle. */
  position?: Point;
  /** In the viewport. Set only if it can be clicked at once, and the guard is then on until `endClick`. */
  at?: Point;
}

const EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];
const DISABLED = ':disabled, [aria-disabled=true]';

let guard: { target: Element; at: Point; until: number; hasHit?: boolean } | undefined;
/** Where the last target was, and in which frame that was measured. */
let lastSeen: { element: Element; box: string; frame: unknown } | undefined;

/** It must be the first listener, so that the page hears nothing of a click that missed. */
export function guardClicks(): void {
  for (const type of EVENTS) window.addEventListener(type, onEvent, true);
}

function onEvent(event: Event): void {
  if (!guard || !event.isTrusted || native.now() > guard.until) return;
  // The first event decides. Its handlers may well move the element, or open something over it.
  guard.hasHit ??= event.composedPath().includes(guard.target) && !closestMatch(guard.target, DISABLED);
  if (guard.hasHit) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

const boxOf = (element: Element) => JSON.stringify(element.getBoundingClientRect());

export function notePlace(element: Element): void {
  lastSeen = { element, box: boxOf(element), frame: document.timeline.currentTime };
}

/** Whether it is where it was a frame ago. It waits for a frame only if none has passed since `notePlace`. */
async function isStill(element: Element): Promise<boolean> {
  const box = boxOf(element);
  const hasStayed = lastSeen?.element === element && lastSeen.box === box;
  if (hasStayed && lastSeen?.frame !== document.timeline.currentTime) return true;
  await nextFrame();
  return boxOf(element) === box;
}

const isAnimated = (element: Element) =>
  [...lineage(element)].some((each) => each.getAnimations().some(isMoving));

/** Undefined if the point is hidden, covered or outside the viewport. */
function pointOn(element: Element, position?: Point): Point | undefined {
  const box = position ? element.getBoundingClientRect() : element.getClientRects()[0];
  if (!box || box.width * box.height < 1 || !isVisible(element) || closestMatch(element, DISABLED))
    return undefined;
  const x = box.left + (position ? element.clientLeft + position.x : box.width / 2);
  const y = box.top + (position ? element.clientTop + position.y : box.height / 2);
  const hit = hitAt(x, y);
  return hit && encloses(element, hit) ? { x, y } : undefined;
}

export async function prepareClick(element: Element, wanted?: Point): Promise<ClickPlan> {
  const { surface, position: own } = surfaceOf(element);
  const plan = { ref: refOf(surface), position: wanted ?? own };
  // A frame's own viewport says nothing of where the frame is, or of what covers it.
  if (window !== window.top) return plan;
  if (!pointOn(surface, plan.position)) bringIntoView(surface);
  const at = (await isStill(surface)) && !isAnimated(surface) ? pointOn(surface, plan.position) : undefined;
  // `document.open` takes every listener away.
  guardClicks();
  guard = at && { target: surface, at, until: native.now() + INPUT_GUARD_MS };
  return { ...plan, at };
}

/** A frame that comes over the target takes the click, and this document hears nothing of it. */
function isUnderFrame(target: Element, { x, y }: Point): boolean {
  const hit = hitAt(x, y);
  return !!hit?.matches('iframe, embed, object') && !encloses(target, hit);
}

/** Ends the guard. True if the target is known not to have got the click. */
export function endClick(): boolean {
  const hasMissed =
    guard && guard.hasHit === undefined ? isUnderFrame(guard.target, guard.at) : guard?.hasHit === false;
  [guard, lastSeen] = [undefined, undefined];
  return hasMissed;
}

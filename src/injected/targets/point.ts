// From a place in a screenshot to the element that is drawn there.

import type { Intent } from '../../core/target.js';
import { CANDIDATES, isClickable } from '../dom/controls.js';
import { closest, closestMatch, hitAt, isRoot } from '../dom/tree.js';
import { type Ref, refOf } from '../refs.js';

export interface Point {
  x: number;
  y: number;
}

export interface Hit {
  ref: Ref;
  /** Where in the element, if the element alone does not say: a canvas, a map, a frame. */
  point?: Point;
  isFrame: boolean;
}

const SURFACES = 'canvas, iframe, frame, img[usemap], input[type=range i], video';
/** In pixels. Anything wider or taller that listens for clicks may care where they land. */
const LARGEST_CONTROL = 200;

export function elementAt(place: Point, intent: Intent): Hit | undefined {
  // A phone shows a wide page zoomed out.
  const { scale = 1, offsetLeft = 0, offsetTop = 0 } = (window === top && visualViewport) || {};
  const [x, y] = [place.x / scale + offsetLeft, place.y / scale + offsetTop];
  const hit = hitAt(x, y);
  if (!hit || isRoot(hit)) return undefined;
  const isFrame = hit.matches('iframe, frame');
  if (!hit.matches(SURFACES)) {
    const labelled = hit.closest('label')?.control;
    const control = closestMatch(labelled ?? hit, CANDIDATES[intent === 'hover' ? 'click' : intent]);
    const custom = /^(click|hover|toggle)$/.test(intent) ? closest(hit, isClickable) : undefined;
    const { width = 0, height = 0 } = custom?.getBoundingClientRect() ?? {};
    const element = control ?? (Math.max(width, height) <= LARGEST_CONTROL ? custom : undefined);
    if (element) return { ref: refOf(element), isFrame };
  }
  if (!isFrame && intent !== 'click' && intent !== 'hover') return undefined;
  const box = hit.getBoundingClientRect();
  const style = getComputedStyle(hit);
  const point = { x: x - box.left - hit.clientLeft, y: y - box.top - hit.clientTop };
  if (!isFrame) return { ref: refOf(hit), point, isFrame };
  const zoom = box.width / (hit as HTMLElement).offsetWidth;
  const inner = {
    x: point.x / zoom - Number.parseFloat(style.paddingLeft),
    y: point.y / zoom - Number.parseFloat(style.paddingTop),
  };
  return { ref: refOf(hit), point: inner, isFrame };
}

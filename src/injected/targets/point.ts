// From a place in a screenshot to the element that is drawn there.
import type { Intent } from '../../core/target.js';
import { CANDIDATES, isClickable } from '../dom/controls.js';
import { closest } from '../dom/tree.js';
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

function deepestAt({ x, y }: Point): Element | undefined {
  let hit = document.elementFromPoint(x, y) ?? undefined;
  for (let inner = hit?.shadowRoot?.elementFromPoint(x, y); inner && inner !== hit; ) {
    hit = inner;
    inner = hit.shadowRoot?.elementFromPoint(x, y);
  }
  return hit;
}

export function elementAt(place: Point, intent: Intent): Hit | undefined {
  // A phone shows a wide page zoomed out.
  const { scale = 1, offsetLeft = 0, offsetTop = 0 } = (window === top && visualViewport) || {};
  const [x, y] = [place.x / scale + offsetLeft, place.y / scale + offsetTop];
  const hit = deepestAt({ x, y });
  if (!hit || hit === document.body || hit === document.documentElement) return undefined;
  const isFrame = hit.matches('iframe, frame');
  if (!hit.matches(SURFACES)) {
    const labelled = hit.closest('label')?.control;
    const control = closest(labelled ?? hit, (each) =>
      each.matches(CANDIDATES[intent === 'hover' ? 'click' : intent]),
    );
    const homeMade = /^(click|hover|toggle)$/.test(intent) ? closest(hit, isClickable) : undefined;
    const { width = 0, height = 0 } = homeMade?.getBoundingClientRect() ?? {};
    const element = control ?? (Math.max(width, height) <= LARGEST_CONTROL ? homeMade : undefined);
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

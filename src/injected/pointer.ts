import { contentOf, standInFor } from './dom/control-state.js';
import { describe } from './dom/controls.js';
import { shapesUnder } from './dom/shapes.js';
import { closestMatch, encloses, hitAt, lineage, parentOf, selectAll } from './dom/tree.js';
import { isVisible } from './visibility/visibility.js';

/** The innermost element that a click in the middle of this one would reach. */
export function hitAtCentre(element: Element): Element | undefined {
  const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
  return hitAt(box.left + box.width / 2, box.top + box.height / 2);
}

/** True if it had to scroll. */
export function bringIntoView(element: Element): boolean {
  const box = element.getBoundingClientRect();
  const isWhollyShown = box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
  const hit = isWhollyShown && hitAtCentre(element);
  if (hit && encloses(element, hit)) return false;
  element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  return true;
}

/** A target that pulses or drifts for ever would never be still enough to click, so it is held until the click. */
function holdStill(element: Element): void {
  const isEndless = ({ playState, effect }: Animation) =>
    playState === 'running' && effect?.getComputedTiming().iterations === Infinity;
  const endless = [...lineage(element)].flatMap((each) => each.getAnimations().filter(isEndless));
  for (const animation of endless) {
    animation.pause();
    const resume = () => animation.playState === 'paused' && animation.play();
    window.addEventListener('pointerup', resume, { capture: true, once: true });
  }
}

/** The shape that gets a click on a label in a drawing. */
function shapeUnder(element: Element): Element | undefined {
  const shapes = shapesUnder(element);
  if (shapes.length > 0) bringIntoView(element);
  return shapes.find((shape) => shape === hitAtCentre(element));
}

/** Where a person would click to work this control. */
export function surfaceOf(element: Element): { surface: Element; position?: { x: number; y: number } } {
  holdStill(element);
  const shape = shapeUnder(element);
  if (shape) {
    const [inner, outer] = [element.getBoundingClientRect(), shape.getBoundingClientRect()];
    const position = { x: inner.x + inner.width / 2 - outer.x, y: inner.y + inner.height / 2 - outer.y };
    return { surface: shape, position };
  }
  const standIn = standInFor(element);
  if (!standIn) return { surface: element };
  bringIntoView(isVisible(element) ? element : standIn);
  if (hitAtCentre(element) === element && element.getBoundingClientRect().width > 2)
    return { surface: element };
  // The middle of "I accept the terms" may be the link to the terms.
  const holdsLink = selectAll(standIn, 'a, button').length > 0;
  const line = standIn.getClientRects()[0];
  return {
    surface: standIn,
    position: holdsLink && line ? { x: 4, y: Math.min(line.height / 2, 10) } : undefined,
  };
}

/** Why the element takes no input, when that can be told. */
export function obstacleTo(element: Element): { covered: boolean; why: string } | undefined {
  if (element.matches(':disabled') || closestMatch(element, '[aria-disabled=true]')) {
    return { covered: false, why: 'it is disabled' };
  }
  if (element.matches('input[readonly], textarea[readonly]'))
    return { covered: false, why: 'it is read-only' };
  const hit = hitAtCentre(element);
  if (!hit || encloses(element, hit) || shapeUnder(element)) return undefined;
  const layer = [...lineage(hit)].findLast((each) => !encloses(each, element)) ?? hit;
  return { covered: true, why: `it is covered by ${describe(layer)}` };
}

/** Scrolls the page, or the pane that does its scrolling, to one end. */
export function scrollToEnd(end: 'top' | 'bottom'): void {
  const overflows = (element: Element) => element.scrollHeight > element.clientHeight + 1;
  const area = (element: Element) => element.clientWidth * element.clientHeight;
  const page = document.scrollingElement;
  const scroller =
    page && overflows(page)
      ? page
      : selectAll(document, '*')
          .filter((element) => overflows(element) && /auto|scroll/.test(getComputedStyle(element).overflowY))
          .sort((a, b) => area(b) - area(a))[0];
  scroller?.scrollTo({ top: scroller.scrollHeight * (end === 'top' ? -1 : 1), behavior: 'instant' });
}

/** Equal for as long as a drag has changed nothing about the element. Scrolling changes nothing. */
export function placement(element: Element): string {
  const path = [...lineage(element)].map((each) => {
    const siblings = [...(parentOf(each)?.children ?? [])];
    const { offsetLeft, offsetTop, style } = each as HTMLElement;
    const shift = new DOMMatrix(getComputedStyle(each).transform);
    // What was lifted and put back may be left with an empty style, or with a shift of nothing.
    const isPlaced = getComputedStyle(each).position === 'absolute' || style?.left || style?.top;
    return [
      siblings.indexOf(each),
      isPlaced && [offsetLeft, offsetTop],
      Math.round(shift.e),
      Math.round(shift.f),
    ];
  });
  const values = [element, ...selectAll(element, '[aria-valuenow]')].map((each) => each.ariaValueNow);
  return JSON.stringify([path, values, contentOf(element), selectAll(element, 'img, svg').length]);
}

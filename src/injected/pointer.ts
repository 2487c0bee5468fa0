import { standInFor } from './dom/control-state.js';
import { describe } from './dom/controls.js';
import { selectAll } from './dom/selectors.js';
import { closest, encloses, lineage } from './dom/tree.js';
import { isVisible } from './visibility/visibility.js';

/** The innermost element that a click in the middle of this one would reach. */
export function hitAtCentre(element: Element): Element | undefined {
  const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  let hit = document.elementFromPoint(x, y) ?? undefined;
  for (let inner = hit?.shadowRoot?.elementFromPoint(x, y); inner && inner !== hit; ) {
    hit = inner;
    inner = hit.shadowRoot?.elementFromPoint(x, y);
  }
  return hit;
}

export function bringIntoView(element: Element): void {
  const box = element.getBoundingClientRect();
  const isWhollyShown = box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
  const hit = isWhollyShown && hitAtCentre(element);
  if (!hit || !encloses(element, hit))
    element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
}

/** A target that pulses or drifts for ever would never be still enough to click, so it is held until the click. */
function holdStill(element: Element): void {
  const endless = [...lineage(element)]
    .flatMap((each) => each.getAnimations())
    .filter(
      (animation) =>
        animation.playState === 'running' &&
        animation.effect?.getComputedTiming().iterations === Number.POSITIVE_INFINITY,
    );
  for (const animation of endless) {
    animation.pause();
    const resume = () => animation.playState === 'paused' && animation.play();
    window.addEventListener('pointerup', resume, { capture: true, once: true });
  }
}

/** Where a person would click to work this control. */
export function surfaceOf(element: Element): { surface: Element; position?: { x: number; y: number } } {
  holdStill(element);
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
  if (element.matches(':disabled') || closest(element, (each) => each.matches('[aria-disabled=true]'))) {
    return { covered: false, why: 'it is disabled' };
  }
  if (element.matches('input[readonly], textarea[readonly]'))
    return { covered: false, why: 'it is read-only' };
  const hit = hitAtCentre(element);
  if (!hit || encloses(element, hit)) return undefined;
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
  scroller?.scrollTo({
    top: end === 'top' ? -scroller.scrollHeight : scroller.scrollHeight,
    behavior: 'instant',
  });
}

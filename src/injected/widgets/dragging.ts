import { contentOf } from '../dom/control-state.js';
import { selectAll } from '../dom/selectors.js';
import { lineage, parentOf } from '../dom/tree.js';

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

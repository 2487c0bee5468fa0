// Which element a person meant by pressing on a point.
import { standInFor } from '../dom/control-state.js';
import { CONTROLS, isClickable, TOGGLES } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { closestMatch, encloses, lineage, selectAll } from '../dom/tree.js';
import { hitAtCentre } from '../pointer.js';
import { withText } from '../targets/words.js';

const LAYERS = 5;

export function isLarge(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width * height > (innerWidth * innerHeight) / 4;
}

/** A framework listens on its root for every click, so a large element does not count. */
export function clickableAround(hit: Element): Element | undefined {
  return [...lineage(hit)].slice(0, LAYERS).find((each) => isClickable(each) && !isLarge(each));
}

/** A hidden checkbox whose label or drawn box was pressed. */
function toggleAt(hit: Element): Element | undefined {
  const near = [...lineage(hit)].slice(0, 3).flatMap((box) => selectAll(box, TOGGLES).slice(0, 2));
  return near.find((toggle) => {
    const standIn = standInFor(toggle);
    return standIn && encloses(standIn, hit);
  });
}

/** The control, or else the words that are drawn on what was pressed. */
export function surfaceAt(hit: Element): Element {
  const control = closestMatch(hit, `:is(${CONTROLS}):not([role=listbox]:not([aria-haspopup])), label`);
  if (control instanceof HTMLLabelElement && control.control) return control.control;
  if (control && !control.matches('label')) return control;
  const toggle = toggleAt(hit);
  if (toggle) return toggle;
  const clickable = clickableAround(hit) ?? hit;
  const box = [...lineage(hit)].slice(0, LAYERS).find((each) => visibleText(each) !== '');
  const [words] = box && !isLarge(box) ? withText(box, visibleText(box).split('\n')[0] ?? '') : [];
  const under = words && hitAtCentre(words);
  const isOnIt = under && encloses(clickable, under) && !closestMatch(under, CONTROLS);
  return words && isOnIt ? words : clickable;
}

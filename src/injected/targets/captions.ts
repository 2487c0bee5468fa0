// Finds the control that a caption belongs to, where the page has not tied the two in a way that names it.
import { nameKey } from '../../core/text.js';
import { isClickable, labelsOf } from '../dom/controls.js';
import { selectAll } from '../dom/selectors.js';
import { visibleText } from '../dom/text.js';
import { closest, encloses, lineage, parentOf } from '../dom/tree.js';
import { isVisible } from '../visibility/visibility.js';

const within = (root: Element, selector: string) =>
  root.matches(selector) ? [root] : selectAll(root, selector);

/** What a label points at, though that be a hidden input, a web component or a mere `div`. */
export function labelledBy(caption: Element): Element[] {
  const id = caption.closest('label')?.htmlFor;
  const target = id && (caption.getRootNode() as Document | ShadowRoot).getElementById(id);
  return target ? [target] : [];
}

/** The caption, then each wrapper that has no other text. */
function* wrappersOf(caption: Element): Generator<Element> {
  const text = nameKey(visibleText(caption));
  for (const box of lineage(caption)) {
    if (nameKey(visibleText(box)) !== text) return;
    yield box;
  }
}

/** What follows, past an editor's toolbar. */
function after(box: Element): Element | null {
  const next = box.nextElementSibling;
  return next?.matches('[role=toolbar], [class*=toolbar]') ? next.nextElementSibling : next;
}

/** Widgets give their inner parts names of their own, such as "Editor" or the present value. */
function isFree(control: Element, widget: Element): boolean {
  const hasLabel = [...((control as HTMLInputElement).labels ?? [])].some(isVisible);
  const isInnerPart =
    control !== widget && control.matches('[contenteditable], [role=combobox], [maxlength="1"]');
  return (
    labelsOf(control).length === 0 ||
    (isInnerPart && !hasLabel && !selectAll(widget, 'label').some(isVisible) && encloses(widget, control))
  );
}

/** The unlabelled control that a caption stands beside. */
export function controlBeside(caption: Element, selector: string): Element[] {
  for (const box of wrappersOf(caption)) {
    for (const place of [box, after(box)]) {
      const controls = place ? within(place, selector) : [];
      if (place && controls.length > 0) return controls.filter((control) => isFree(control, place));
    }
  }
  return [];
}

/** The home-made control that follows a caption. A link or a submit button is no drop-down or toggle. */
export function clickableBeside(caption: Element): Element[] {
  if (!caption.closest('label') && closest(caption, isClickable)) return [];
  const next = [...wrappersOf(caption)].map(after).find(Boolean);
  const found =
    next && [next, ...selectAll(next, '*')].filter((each) => isVisible(each) && isClickable(each));
  const [outer, ...others] =
    found?.filter(
      (each) => !found.some((other) => other !== each && encloses(other, parentOf(each) ?? each)),
    ) ?? [];
  return outer && others.length === 0 && !leavesPage(outer) ? [outer] : [];
}

export function leavesPage(element: Element): boolean {
  const isSubmit = (element as HTMLButtonElement).type === 'submit' && !!(element as HTMLButtonElement).form;
  return isSubmit || element.matches('a[href]:not([href^="#"], [href^="javascript:"])');
}

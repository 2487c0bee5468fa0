// Tells what a control has opened: whatever is shown now and was not before it was touched.

import { collapseSpaces } from '../../core/text.js';
import { childrenOf, closestMatch, encloses, focused, lineage } from '../dom/tree.js';
import { bringIntoView, hitAtCentre } from '../pointer.js';
import { hidesContent, isVisible } from '../visibility/visibility.js';
import { drawnBox } from './replaced-field.js';

export interface Watch {
  control: Element;
  /** The control's box and what encloses it, for when the page rebuilds the control. */
  boxes: Element[];
  before: Set<Element>;
}

let current: Watch | undefined;

/** In the order drawn. One pass, where asking each element would walk its ancestors again. */
export function shownUnder(root: Element = document.documentElement, found: Element[] = []): Element[] {
  const style = getComputedStyle(root);
  if (hidesContent(root, style)) return found;
  if (style.visibility === 'visible') found.push(root);
  for (const child of childrenOf(root)) if (child instanceof Element) shownUnder(child, found);
  return found;
}

export function ownText(element: Element): string {
  const parts = childrenOf(element).map((child) => (child instanceof Text ? child.data : ' '));
  return collapseSpaces(parts.join(''));
}

export function watch(control: Element): void {
  current = { control, boxes: [...lineage(drawnBox(control))], before: new Set(shownUnder()) };
}

/** Lets Node ask about the watched control. The answer is undefined once its page has gone. */
export function onWatched<A extends unknown[], R>(work: (watched: Watch, ...args: A) => R) {
  return (...args: A) => current && work(current, ...args);
}

export function boxOf({ boxes }: Watch): Element {
  return boxes.find((box) => box.isConnected) ?? document.documentElement;
}

/** Where a person clicks to open the control. */
export function openerOf(watched: Watch): Element {
  const { control } = watched;
  const box = boxOf(watched);
  bringIntoView(box);
  const hit = isVisible(control) && control.getBoundingClientRect().width > 2 && hitAtCentre(control);
  return hit && encloses(control, hit) ? control : box;
}

export function dialogAround(watched: Watch): Element | undefined {
  return closestMatch(boxOf(watched), 'dialog, [role=dialog], [aria-modal=true], .modal');
}

/** What a press on an empty part of the page does, without the risk of hitting something there. */
export function leave(watched: Watch): void {
  (focused() as HTMLElement | undefined)?.blur();
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup'])
    (dialogAround(watched) ?? document.body).dispatchEvent(new PointerEvent(type, { bubbles: true }));
}

export function isGreyedOut(element: Element): boolean {
  return (
    element.matches(':disabled, [aria-disabled=true], [data-disabled]:not([data-disabled=false])') ||
    [...element.classList].some(
      (name) => /(^|[-_])(disabled|unavailable|unselectable)([-_]|$)/i.test(name) && !name.includes(':'),
    )
  );
}

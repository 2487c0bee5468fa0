// The text and controls near a list, as plain data.
import { linkKindOf } from '../../core/paging/address.js';
import type { Piece } from '../../core/paging/pager.js';
import { clip, collapseSpaces } from '../../core/text.js';
import { contentOf, isField, isPassword } from '../dom/control-state.js';
import { CANDIDATES, isClickable, nameOf } from '../dom/controls.js';
import { isTextless, visibleText } from '../dom/text.js';
import { closest, encloses, lineage } from '../dom/tree.js';
import { showsText } from '../visibility/legibility.js';
import { isVisible } from '../visibility/visibility.js';

const BUTTONS =
  'a[href], button, [role=button], [role=link], input:is([type=submit], [type=button], [type=image])';
const LONGEST_NAME = 60;

const classesOf = (element: Element) => [...element.classList].filter((name) => !/not|:/.test(name));

export const callsItselfPager = (element: Element) =>
  /pagin|pager|paging|\bpage-?(?:nav|numbers)/i.test(
    `${element.localName} ${element.id} ${element.getAttribute('class')} ${element.ariaLabel}`,
  );

/** An element that also contains the list is not a pager, whatever its name. `list` is any part of the list. */
export const isInPager = (element: Element, list: Element) =>
  closest(element, (each) => callsItselfPager(each) && !encloses(each, list)) !== undefined;

/** It stops at the first such text, since the box may hold the whole list. */
function hasTextBeside(element: Element, box: Element): boolean {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: holder, textContent } = walker.currentNode;
    if (!holder || !textContent?.trim() || encloses(element, holder) || closest(holder, isTextless)) continue;
    if (isVisible(holder) && showsText(holder, getComputedStyle(holder))) return true;
  }
  return false;
}

/** Pagers often mark the list item around the link. */
function withWrappers(element: Element): Element[] {
  const text = visibleText(element);
  return [...lineage(element)]
    .slice(0, 3)
    .filter((each) => !hasTextBeside(element, each) && visibleText(each) === text);
}

export function isDisabled(control: Element): boolean {
  return withWrappers(control).some(
    (each) =>
      each.matches(':disabled, [disabled], [aria-disabled=true], [inert]') ||
      classesOf(each).some((name) => /(^|[_-])(disabled?|inactive)$/i.test(name)),
  );
}

const isMarked = (element: Element) =>
  element.matches('[aria-current]:not([aria-current=false]), [aria-pressed=true], [aria-selected=true]') ||
  classesOf(element).some((name) => /(^|[_-])(active|current|selected)$/i.test(name));

const isStyledNext = (element: Element) =>
  /(^|[\s_-])next(?![a-z])/i.test(
    `${element.getAttribute('rel')} ${element.id} ${element.getAttribute('class')}`,
  );

function isStep(control: Element): boolean {
  const { form, type } = control as HTMLButtonElement;
  const posts = type === 'submit' && form?.getAttribute('method')?.toLowerCase() === 'post';
  return posts || document.querySelector('[aria-current=step]') !== null;
}

function isControl(element: Element): boolean {
  if (element.matches(BUTTONS)) return true;
  // An anchor with no address is how many pagers show their last "Next".
  const isDead =
    element.localName === 'a' &&
    !(element as HTMLElement).onclick &&
    getComputedStyle(element).cursor !== 'pointer';
  return (
    !isDead &&
    !element.querySelector(CANDIDATES.click) &&
    element.childElementCount < 3 &&
    element.textContent.trim().length < LONGEST_NAME &&
    isClickable(element)
  );
}

/** Undefined for an element that only holds pieces. */
export function pieceOf(element: Element, list: Element): Piece | undefined {
  if (!element.matches(BUTTONS) && element.matches(`${CANDIDATES.fill}, ${CANDIDATES.select}, input`)) {
    // The page's number may stand in a field: "Page [1] of 9".
    const value = isField(element) && !isPassword(element) ? contentOf(element) : '';
    return { kind: 'field', text: /^\d{1,6}$/.test(value) ? value : '' };
  }
  if (!isControl(element)) return undefined;
  const shown = collapseSpaces(visibleText(element));
  const wrappers = withWrappers(element);
  const opensMenu = element.matches('[aria-haspopup]:not([aria-haspopup=false])');
  return {
    kind: opensMenu ? 'field' : isDisabled(element) ? 'off' : 'control',
    text: clip(/^\d+$/.test(shown) ? shown : nameOf(element) || shown, LONGEST_NAME),
    lead: linkKindOf(element.getAttribute('href') ?? undefined, location.href, document.baseURI),
    isMarked: wrappers.some(isMarked),
    isInPager: isInPager(element, list),
    isStyledNext: wrappers.some(isStyledNext),
    isStep: isStep(element),
  };
}

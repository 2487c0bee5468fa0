// The signs that typed text has done its job though its field lets go of it: as a search, a tag or a message.

import { nameKey } from '../../core/text.js';
import { visibleText } from '../dom/text.js';
import { closest, closestMatch, encloses, parentOf, selectAll } from '../dom/tree.js';
import { isVisible } from '../visibility/visibility.js';
import { ownText, shownUnder } from './opened.js';

const CHOICES = '[role=option], [role^=menuitem], [role=treeitem], [role=listbox]';
/** How far from its field a list is drawn, in pixels. */
const LIST_GAP = 24;
const LONGEST_CHOICE = 200;

export const isSearch = (field: Element) =>
  closestMatch(field, '[type=search i], [role=searchbox], [role=search], search') !== undefined;

export const showsOptions = (field: Element) =>
  field.matches('[role=combobox], [aria-autocomplete]') &&
  selectAll(document, '[role=option]').some(isVisible);

function hangsFrom(list: Element, field: Element): boolean {
  const { position } = getComputedStyle(list);
  if (encloses(list, field) || !(list.matches('ul, ol') || /absolute|fixed/.test(position))) return false;
  const [a, b] = [list.getBoundingClientRect(), field.getBoundingClientRect()];
  const gap = Math.min(Math.abs(a.top - b.bottom), Math.abs(b.top - a.bottom));
  return gap <= LIST_GAP && a.left < b.right && b.left < a.right;
}

/** Whether the element is something that the text has found: a suggestion, a day, a row of a filtered list. */
export function isChoiceFor(element: Element, field: Element, typed: string): boolean {
  if (closestMatch(element, CHOICES)) return true;
  const button = closestMatch(element, 'button, input') as HTMLButtonElement | undefined;
  if (button?.form && button.type === 'submit') return false;
  const item = closestMatch(element, 'a, button, li, tr, [role=row]') ?? element;
  const text = encloses(item, field) ? '' : visibleText(item);
  const isFound =
    typed.length > 1 && text.length < LONGEST_CHOICE && text.toLowerCase().includes(typed.toLowerCase());
  return isFound || closest(element, (each) => hangsFrom(each, field)) !== undefined;
}

/** Whether the text now stands by itself in one of these elements. A complaint that quotes it says more. */
export function showsAsItem(typed: string, field: Element, touched: Element[]): boolean {
  const keysOf = (text: string) =>
    text
      .split(/[,;、×✕]/)
      .map(nameKey)
      .filter(Boolean);
  const isInSentence = (element: Element) => {
    const parent = parentOf(element);
    return !!parent && touched.some((each) => encloses(each, parent)) && /\p{L}/u.test(ownText(parent));
  };
  const items = touched
    .filter((each) => !encloses(each, field))
    .flatMap((each) => shownUnder(each))
    .filter((each) => !isInSentence(each) && !closestMatch(each, '[role=alert]'))
    .flatMap((each) => keysOf(ownText(each)));
  const wanted = keysOf(typed);
  return wanted.length > 0 && wanted.every((key) => items.includes(key));
}

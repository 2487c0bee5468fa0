// The row, card or section that an element is in, and the texts that identify it.

import { isVolatile } from '../../core/names/meaning.js';
import { collapseSpaces } from '../../core/text.js';
import { CANDIDATES, labelElementsOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { closestMatch, encloses, lineage, parentOf, textNodesUnder } from '../dom/tree.js';
import { remembered } from '../visibility/still.js';

export const DIALOGS = 'dialog, [role=dialog], [role=alertdialog]';
export const INPUTS = 'input:not([type=hidden i], [type=submit i], [type=button i]), select, textarea';
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading], legend, caption';
const ROWS = `tr, li, article, [role=row], [role=listitem], [role=article], ${DIALOGS}`;
const SITE_FRAME =
  ':is(nav, header, search, [role=navigation], [role=banner], [role=search]):not(:is(article, section, main, li, dialog, [role=dialog]) *)';
const NO_TEXT = 'select, textarea, script, style';
const NO_CAPTION = `button, [role=button], ${NO_TEXT}`;
const MOST_SIBLINGS = 50;
const MOST_RUNS = 40;
const LONGEST_RUN = 80;
const SMALL_BOX = 200;

const lengthOf = remembered((box: Element) => collapseSpaces(box.textContent).length);
export const fieldsIn = remembered((box: Element) => [...box.querySelectorAll(INPUTS)]);

/** The pieces of text in a box, titles first and bare numbers last, without the element's own and its labels'. */
function textsIn(box: Element, element: Element, skipped = NO_CAPTION): string[] {
  const own = [element, ...labelElementsOf(element)];
  const texts = new Map<Element, string>();
  for (const node of textNodesUnder(box)) {
    const parent = node.data.trim() === '' ? null : parentOf(node);
    if (!parent || parent.closest(skipped) || own.some((each) => encloses(each, parent))) continue;
    if (parent.checkVisibility()) texts.set(parent, (texts.get(parent) ?? '') + node.data);
    if (texts.size > MOST_RUNS) break;
  }
  const runs = [...texts].flatMap(([parent, text]) =>
    collapseSpaces(text)
      .split(/\s[·•|–—-]\s|[(),:]\s|\s\(|[):]$/)
      .filter((run) => /[\p{L}\d]/u.test(run))
      .map((run) => ({ run: run.trim(), rank: !/\p{L}/u.test(run) ? 2 : parent.closest(HEADINGS) ? 0 : 1 })),
  );
  return [...new Set(runs.sort((a, b) => a.rank - b.rank).map(({ run }) => run))];
}

export function lasting(runs: string[]): string[] {
  return runs.filter((run) => run.length <= LONGEST_RUN && !isVolatile(run));
}

function isRepeated(box: Element): boolean {
  const isAlike = (other: Element | null) =>
    other?.localName === box.localName && other.classList[0] === box.classList[0];
  return (
    box.childElementCount > 1 && (isAlike(box.previousElementSibling) || isAlike(box.nextElementSibling))
  );
}

export function isInRow(element: Element): boolean {
  const isRow = (box: Element) => box.matches(ROWS) || (isRepeated(box) && box.classList.length > 0);
  const isCard = (box: Element) => /card|item|row|tile|entry/i.test(box.getAttribute('class') ?? '');
  return [...lineage(parentOf(element))]
    .slice(0, 3)
    .some((box) => (isRow(box) || isCard(box)) && textsIn(box, element).length > 0);
}

/** The texts of an element's row. Where it has only buttons, one of them is its title. */
export function textsOfRow(element: Element, shared: Set<Element>): string[] {
  const row = rowAmong(element, shared);
  const runs = textsIn(row, element);
  return runs.length > 0 ? runs : textsIn(row, element, NO_TEXT);
}

/** The row of an element that has look-alikes. `shared` are the boxes that hold more than one of them. */
function rowAmong(element: Element, shared: Set<Element>): Element {
  let row = element;
  for (const box of lineage(parentOf(element))) {
    if (shared.has(box)) break;
    row = box;
    if ((box.matches(ROWS) || isRepeated(box)) && textsIn(box, element).length > 0) break;
  }
  return row;
}

/** The text beside an element that has no look-alikes now. The page may add some later. */
export function textsBeside(element: Element): string[] {
  const row = closestMatch(parentOf(element), ROWS);
  if (row && (row.matches(DIALOGS) || lengthOf(row) < 4 * SMALL_BOX)) return textsIn(row, element);
  if (element.matches(`${CANDIDATES.fill}, select`)) return [];
  for (const box of [...lineage(parentOf(element))].slice(0, 3)) {
    const hasFields = fieldsIn(box).some((field) => field !== element);
    if (box.matches('body, main') || hasFields || lengthOf(box) > SMALL_BOX) break;
    const runs = textsIn(box, element, isRepeated(box) ? NO_CAPTION : `${NO_CAPTION}, a, label, ${HEADINGS}`);
    if (runs.length > 0) return runs;
  }
  return [];
}

/** The texts of the first box around the element that has any. */
export function nearestTexts(element: Element): string[] {
  for (const box of lineage(parentOf(element))) {
    if (box.matches('body, main') || lengthOf(box) > 4 * SMALL_BOX) break;
    const runs = textsIn(box, element);
    if (runs.length > 0) return runs;
  }
  return [];
}

/** What a field with no label has written beside it. */
export function captionOf(field: Element): string | undefined {
  for (const box of [...lineage(parentOf(field))].slice(0, 3)) {
    if (box.matches('body, main, form') || fieldsIn(box).length > 1) break;
    const [caption] = lasting(textsIn(box, field, `${NO_CAPTION}, ${HEADINGS}`));
    if (caption) return caption;
  }
  return undefined;
}

/** The heading before an element among its siblings, and those of higher rank before that. */
function headingsBefore(element: Element): Element[] {
  const rankOf = (heading: Element) => Number(/^h(\d)$/.exec(heading.localName)?.[1] ?? 0);
  const headings: Element[] = [];
  let other = element.previousElementSibling;
  for (let left = MOST_SIBLINGS; other && left > 0; other = other.previousElementSibling, left--) {
    const heading = other.matches(HEADINGS) ? other : headingIn(other, element);
    const last = headings.at(-1);
    if (heading && (!last || rankOf(heading) < rankOf(last))) headings.push(heading);
  }
  return headings;
}

/** The heading in a card's header. A heading in the previous card or in a menu does not count. */
function headingIn(header: Element, body: Element): Element | null {
  const isAlike = header.localName === body.localName && header.className === body.className;
  const heading = isAlike ? null : header.querySelector(HEADINGS);
  const isHeader = heading && lengthOf(header) < SMALL_BOX && !header.querySelector(`${INPUTS}, li`);
  return isHeader ? heading : null;
}

const headingText = remembered((heading: Element) => collapseSpaces(visibleText(heading)));

/** Nearest first. Headings outside a dialog do not apply to it, and site navigation has none. */
export function headingsOver(element: Element): string[] {
  if (closestMatch(element, SITE_FRAME)) return [];
  const headings: string[] = [];
  for (const box of lineage(element)) {
    if (box.matches(DIALOGS)) return [...headings, box.getAttribute('aria-label') ?? ''].filter(Boolean);
    headings.push(...headingsBefore(box).map(headingText));
  }
  return headings.filter(Boolean);
}

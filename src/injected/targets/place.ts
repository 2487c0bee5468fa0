// Whether a control belongs to one of a list's records, among which a task may have had to choose.
import type { TargetEntry } from '../../core/target.js';
import { collapseSpaces } from '../../core/text.js';
import { nameOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { descendants, lineage, selectAll } from '../dom/tree.js';
import { byKind } from './naming.js';
import { classesOf } from './selectors.js';

const ROW = 'tr, [role=row]';
const RECORD = `${ROW}, li, article, [role=listitem], [role=option], [role=gridcell]`;
const MOST_LEVELS = 8;
const MOST_CELLS = 60;
const LONGEST_CARD = 400;

export interface PageRecord {
  kinds: TargetEntry[];
  /** For all records of its kind. */
  xpath: string;
  text: string;
  /** Its columns, or the parts of a card, each with its XPath from the record. */
  cells: { xpath: string; text: string }[];
  isRow: boolean;
  /** It is only a box among boxes that are built alike, which may as well be the page's layout. */
  isUncertain: boolean;
}

export interface Place {
  /** What the control has in common with others of its kind, best first. */
  kinds: TargetEntry[];
  record?: PageRecord;
}

const likeNeighbours = (box: Element) =>
  [box.previousElementSibling, box.nextElementSibling].flatMap((other) =>
    other?.localName === box.localName && other.classList[0] === box.classList[0] ? other : [],
  );

function xpathOf(box: Element): string {
  const [name] = classesOf(box);
  if (box.matches('[role]:not(tr, li)')) return `//*[@role="${box.role}"]`;
  return `//${box.localName}${name && !box.matches(RECORD) ? `[contains(concat(" ", @class, " "), " ${name} ")]` : ''}`;
}

function cellsOf(box: Element): PageRecord['cells'] {
  const hasOwnText = ({ childNodes }: Element) =>
    [...childNodes].some((node) => node instanceof Text && node.data.trim());
  const cells = box.matches(ROW)
    ? [...box.children].map((cell, index) => [`*[${index + 1}]`, cell] as const)
    : [...descendants(box), box]
        .filter(hasOwnText)
        .map((part) => [part === box ? 'self::*' : `.//${part.localName}`, part] as const);
  return cells
    .slice(0, MOST_CELLS)
    .map(([xpath, { textContent }]) => ({ xpath, text: collapseSpaces(textContent) }));
}

export function placeOf(control: Element): Place {
  const kinds = byKind(control);
  // A table's header is about all its rows.
  if (control.closest('thead, [role=columnheader], th[scope=col]')) return { kinds };
  const [name, own] = [nameOf(control), visibleText(control)];
  const hasTwin = (other: Element) =>
    selectAll(other, CSS.escape(control.localName)).some((each) => nameOf(each) === name);
  const around = [...lineage(control)].slice(0, MOST_LEVELS);
  const boxes = around.filter((box) => box.matches(RECORD) || likeNeighbours(box).some(hasTwin));
  // A cell, or a list of buttons, says nothing of the record that it is in.
  const saysMore = (box: Element) => visibleText(box) !== own;
  const isCard = (box: Element) =>
    box.className !== '' && box.textContent.length <= LONGEST_CARD && likeNeighbours(box).length > 0;
  const box = boxes.find(saysMore) ?? boxes[0] ?? around.find((each) => isCard(each) && saysMore(each));
  if (!box) return { kinds };
  const text = collapseSpaces(visibleText(box));
  return {
    kinds,
    record: {
      kinds: byKind(box),
      xpath: xpathOf(box),
      text,
      cells: cellsOf(box),
      isRow: box.matches(ROW),
      isUncertain: boxes.length === 0,
    },
  };
}

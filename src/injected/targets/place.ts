// Whether a control belongs to one of a list's records, among which a task may have had to choose.
import type { TargetEntry } from '../../core/target.js';
import { collapseSpaces, wordsBesideNumber } from '../../core/text.js';
import { ROW } from '../dom/columns.js';
import { nameOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { isRoot, lineage, selectAll } from '../dom/tree.js';
import { counterpartOf, runsIn } from '../sources/shapes.js';
import { selectorByIcon } from './icon-selector.js';
import { byKind } from './naming.js';
import { classTest, type Part, partsOf, type Title, tagTest, titlesOver } from './record-parts.js';
import { classesOf } from './selectors.js';

const RECORD = `${ROW}, li, article, [role=listitem], [role=option], [role=gridcell]`;
const FORM_PART = 'label, button, select, textarea, [role=combobox], [contenteditable]';
const MOST_LEVELS = 8;
const LONGEST_CARD = 400;
const FEWEST_COMPARED = 4;
const MOST_COMPARED = 12;

export interface PageRecord {
  /** For all records of its kind. */
  xpath: string;
  text: string;
  parts: Part[];
  titles: Title[];
  isRow: boolean;
  /** `alike`: a box among boxes that are built alike. `alone`: any small box. Both may as well be the page's layout. */
  standing: 'sure' | 'alike' | 'alone';
}

export interface Place {
  /** What the control has in common with others of its kind, best first. */
  kinds: TargetEntry[];
  /** No markup divides its words, so they are a label and not several fields of a record. */
  isOneText: boolean;
  /** Every record has other words or another picture in its place, so they do not say what it does. */
  isData: boolean;
  /** A selector, where only an icon says what it does. */
  byIcon?: string;
  /** The likeliest first. Where the sentence says nothing of one, it may of the next. */
  records: PageRecord[];
}

const likeNeighbours = (box: Element) =>
  [box.previousElementSibling, box.nextElementSibling].flatMap((other) =>
    other?.localName === box.localName && other.classList[0] === box.classList[0] ? other : [],
  );

function xpathOf(box: Element): string {
  const [name] = classesOf(box);
  if (box.matches('[role]:not(tr, li)')) return `//*[@role="${box.role}"]`;
  return `//${tagTest(box)}${name && !box.matches(RECORD) ? classTest(name) : ''}`;
}

function recordOf(box: Element, standing: PageRecord['standing']): PageRecord {
  const isOwn = (other: Element | null) => !other || other === box || !box.contains(other);
  // What a form holds, or a list beside the control, does not say whose the box is.
  const isLeftOut = (part: Element) => !isOwn(part.closest(`${FORM_PART}, ${RECORD}`));
  const parts = partsOf(box, {
    isMarked: box.matches(`${RECORD}, [role]`) || classesOf(box).length > 0,
    neighbour: likeNeighbours(box)[0],
    isLeftOut: standing === 'alone' ? isLeftOut : undefined,
  });
  return {
    xpath: xpathOf(box),
    text: collapseSpaces(visibleText(box)),
    parts,
    titles: standing === 'sure' ? titlesOver(box) : [],
    isRow: box.matches(ROW),
    standing,
  };
}

const iconOf = (control: Element) => (nameOf(control) === '' ? selectorByIcon(control) : undefined);

/** A few records may each be in another state, but among more of them a state comes twice. */
function differsInEveryRecord(control: Element): boolean {
  const box = control.closest(ROW) ?? control.closest(RECORD);
  if (!box) return false;
  const boxes = new Set([box, ...[...(box.parentElement?.children ?? [])].slice(0, MOST_COMPARED)]);
  const looks = [...boxes]
    .flatMap((other) => counterpartOf(control, box, other) ?? [])
    .map((each) => (each.querySelector('img') && iconOf(each)) || wordsBesideNumber(nameOf(each)));
  return looks.length >= FEWEST_COMPARED && new Set(looks).size === looks.length;
}

export function placeOf(control: Element): Place {
  const isData = differsInEveryRecord(control);
  return {
    kinds: byKind(control),
    isOneText: runsIn(control).filter(({ text }) => /\p{L}/u.test(text)).length === 1,
    isData,
    byIcon: isData ? undefined : iconOf(control),
    records: recordsAround(control),
  };
}

function recordsAround(control: Element): PageRecord[] {
  // A table's header is about all its rows.
  if (control.closest('thead, [role=columnheader], th[scope=col]')) return [];
  const [name, own] = [nameOf(control), visibleText(control)];
  const hasTwin = (other: Element) =>
    selectAll(other, CSS.escape(control.localName)).some((each) => nameOf(each) === name);
  const around = [...lineage(control)].slice(0, MOST_LEVELS);
  const boxes = around.filter((box) => box.matches(RECORD) || likeNeighbours(box).some(hasTwin));
  // A cell, or a list of buttons, says nothing of the record that it is in.
  const saysMore = (box: Element) => visibleText(box) !== own;
  if (boxes.length > 0) {
    const [nearest, ...outer] = boxes.some(saysMore) ? boxes.filter(saysMore) : boxes.slice(0, 1);
    const sure = [nearest as Element, ...outer.filter((box) => box.matches(RECORD))];
    return sure.map((box) => recordOf(box, 'sure'));
  }
  const small = around.filter(
    (box) => !isRoot(box) && box.textContent.length <= LONGEST_CARD && saysMore(box),
  );
  const card = small.find((box) => box.className !== '' && likeNeighbours(box).length > 0);
  const alone = small.filter((box) => box !== card).map((box) => recordOf(box, 'alone'));
  return [...(card ? [recordOf(card, 'alike')] : []), ...alone];
}

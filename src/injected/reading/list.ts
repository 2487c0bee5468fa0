// A list's rows as they lie in the pane that scrolls it.
import type { ListField } from '../../core/field.js';
import { LIST_STABLE_MS } from '../../core/waits/steps.js';
import { lastChangeAt } from '../activity/changes.js';
import { awaitsFrame, nextFrame } from '../activity/frames.js';
import { native } from '../activity/jobs.js';
import { messageTasksDone } from '../activity/message-tasks.js';
import { skipScrollDelays } from '../activity/skip-delays.js';
import { asIfLater } from '../activity/timers.js';
import { visibleText } from '../dom/text.js';
import { closest, lineage, parentOf } from '../dom/tree.js';
import { whileScrolling } from '../notices.js';
import { elementOf, type Ref, refOf } from '../refs.js';
import { whileStill } from '../visibility/still.js';
import { isVisible } from '../visibility/visibility.js';
import { paintedPlace, paneOverCanvas } from './canvas-grid.js';
import { surroundingsOf } from './near-list.js';
import { type RawRecord, readMatch } from './read.js';
import { RowWatch } from './row-watch.js';
import { bodyRowsIn, isNotice } from './table.js';
import { isCopy, isFrozenRow } from './table-copies.js';
import {
  hasDrawnLastRow,
  imitatesScrolling,
  isVirtual,
  noticesScrolling,
  statedRows,
} from './virtual-list.js';

export interface RawRow {
  record: RawRecord;
  text: string;
  isNotice: boolean;
  /** It repeats a part of another row, to keep that in sight. */
  isCopy: boolean;
  /** A copy of a whole row, which may be drawn nowhere else. */
  isFrozen: boolean;
  /** Its `aria-rowindex`, or 0. */
  number: number;
  /** From the start of the pane's content, along the way that it scrolls and across it. */
  along: number;
  across: number;
  size: number;
  /** It stays in sight while the others scroll, as a header does. */
  isPinned: boolean;
}

const DOWN = {
  start: 'top',
  end: 'bottom',
  side: 'left',
  offset: 'scrollTop',
  view: 'clientHeight',
  whole: 'scrollHeight',
  overflow: 'overflowY',
} as const;
const SIDEWAYS = {
  start: 'left',
  end: 'right',
  side: 'top',
  offset: 'scrollLeft',
  view: 'clientWidth',
  whole: 'scrollWidth',
  overflow: 'overflowX',
} as const;

function paneOf(matches: Element[]) {
  const rows = matches.filter((row) => !isCopy(row));
  const page = document.scrollingElement ?? document.documentElement;
  const scrolling = (axis: typeof DOWN | typeof SIDEWAYS) =>
    closest(parentOf(rows[rows.length >> 1] ?? page), (box) => {
      // The body's overflow is the viewport's, unless the root has one of its own.
      const isViewport =
        box === document.documentElement ||
        (box === document.body && getComputedStyle(document.documentElement).overflow === 'visible');
      const overflow = getComputedStyle(box)[axis.overflow];
      const hidden = box[axis.whole] - box[axis.view];
      return (
        !isViewport &&
        (overflow === 'hidden' ? hidden > box[axis.view] / 2 : /auto|scroll/.test(overflow) && hidden > 1)
      );
    });
  const line = rows[0]?.getBoundingClientRect().top;
  const isOneLine = rows.length > 1 && rows.every((row) => row.getBoundingClientRect().top === line);
  const overCanvas = paneOverCanvas(rows[0]);
  const strip = isOneLine && !overCanvas ? scrolling(SIDEWAYS) : undefined;
  const [axis, pane] = strip ? [SIDEWAYS, strip] : [DOWN, overCanvas ?? scrolling(DOWN) ?? page];
  return {
    pane,
    axis,
    isPage: pane === page,
    edge: pane === page ? 0 : pane.getBoundingClientRect()[axis.start],
  };
}

export interface ListFacts {
  /** It has rows that are not drawn. */
  isVirtual: boolean;
  /** Its one row says that there are none. */
  isNotice: boolean;
}

export function listFacts(refs: Ref[], asTable: boolean): ListFacts {
  const matches = refs.map(elementOf);
  const rows = asTable ? matches.flatMap(bodyRowsIn) : matches;
  return {
    isVirtual: paneOverCanvas(rows[0]) !== undefined || isVirtual(rows, paneOf(rows).pane),
    isNotice: matches.length === 1 && matches.every(isNotice),
  };
}

function readEach(rows: Element[], field: ListField, from: number, to?: number): RawRow[] {
  const { pane, axis, edge, isPage } = paneOf(rows);
  const isSticky = (box: Element) => /sticky|fixed/.test(getComputedStyle(box).position);
  const shared = new Set(lineage(parentOf(rows[rows.length >> 1] ?? pane)));
  return rows.slice(from, to).map((row) => {
    const box = row.getBoundingClientRect();
    const boxes = [...lineage(row)];
    const painted = paintedPlace(row, pane);
    return {
      record: readMatch(row, field) as RawRecord,
      text: visibleText(row),
      isNotice: rows.length === 1 && isNotice(row),
      isCopy: isCopy(row),
      isFrozen: isFrozenRow(row),
      number: Number(row.ariaRowIndex),
      along: painted?.along ?? box[axis.start] - edge + pane[axis.offset],
      across: box[axis.side],
      size: painted?.size ?? box[axis.end] - box[axis.start],
      isPinned:
        (!isPage && !painted && !boxes.includes(pane)) ||
        boxes.some((each) => !shared.has(each) && isSticky(each)),
    };
  });
}

let watch: RowWatch | undefined;

/** Reads one part of the rows. With `watchKey`, `readLastRows` can go on from them. */
export function readRows(
  refs: Ref[],
  field: ListField,
  from: number,
  to: number,
  watchKey?: string,
): RawRow[] {
  const rows = refs.map(elementOf);
  if (from === 0) {
    watch?.stop();
    watch = watchKey ? new RowWatch(watchKey) : undefined;
    watch?.noteRead(0, rows);
  }
  return whileStill(() => readEach(rows, field, from, to));
}

/**
 * Reads the rows after the first `count`, or from the first that has changed. It begins one row earlier, which
 * shows whether the others are still where they were. Undefined when all have to be read, or over `most`.
 */
export function readLastRows(watchKey: string, field: ListField, count: number, most: number) {
  const [entry] = field.each;
  if (watch?.key !== watchKey || !entry) return undefined;
  const { rows, unchanged } = watch.compare(entry);
  const from = Math.min(unchanged, count) - 1;
  const last = rows.slice(from);
  if (from < 0 || last.length > most || !last[0] || !isVisible(last[0])) return undefined;
  watch.noteRead(from, last);
  return { from, refs: last.map(refOf), raws: whileStill(() => readEach(rows, field, from)) };
}

/** On to a `row`, which stays in sight so that two views overlap, and by half a view at least. */
export type ScrollWay = 'start' | 'back' | 'ahead' | { row: number } | { offset: number };

export interface ScrollPlace {
  offset: number;
  /** The length of what is in sight, and of all that scrolls. */
  view: number;
  whole: number;
  isAtEnd: boolean;
}

export function scrollPlace(refs: Ref[]): ScrollPlace {
  return placeOf(paneOf(refs.map(elementOf)));
}

function placeOf({ pane, axis }: ReturnType<typeof paneOf>): ScrollPlace {
  const [offset, view, whole] = [pane[axis.offset], pane[axis.view], pane[axis.whole]];
  return { offset, view, whole, isAtEnd: offset + view >= whole - 1 };
}

export async function scrollRows(refs: Ref[], way: ScrollWay, runsTimers: boolean) {
  const startedAt = native.now();
  const scrolled = paneOf(refs.map(elementOf));
  const { pane, axis, isPage } = scrolled;
  const { offset: from, view } = placeOf(scrolled);
  const to =
    typeof way === 'string'
      ? { start: -pane[axis.whole], back: from - view / 2, ahead: from + view / 2 }[way]
      : 'row' in way
        ? Math.max(way.row - view / 4, from + view / 2)
        : way.offset;
  // A page watches for the list's end to come into sight, which it cannot in a pane that is out of sight.
  if (!isPage) pane.scrollIntoView({ block: 'end', inline: 'nearest', behavior: 'instant' });
  pane.scrollTo({ [axis.start]: to, behavior: 'instant' });
  const place = placeOf(scrolled);
  let isDrawn = false;
  if (runsTimers)
    await whileScrolling(pane, async () => {
      // A page that throttles its scroll events must hear of the one that reaches the end.
      await (place.isAtEnd ? asIfLater(LIST_STABLE_MS.usual, nextFrame) : nextFrame());
      const changedAt = lastChangeAt();
      await skipScrollDelays(startedAt);
      await messageTasksDone();
      isDrawn = !awaitsFrame() && lastChangeAt() === changedAt;
    });
  return { ...place, hasMoved: Math.abs(place.offset - from) >= 1, isDrawn };
}

/** Whether the last row that the list says it has is drawn, and no database in the page could give it more. */
export async function endsAsStated(refs: Ref[]): Promise<boolean> {
  const [row] = refs.map(elementOf);
  if (!row || !hasDrawnLastRow(row)) return false;
  return (await indexedDB.databases().catch(() => undefined))?.length === 0;
}

let visited: { pane: Element; top: number; left: number } | undefined;

/** Brings the list's end into sight, and then its pane's. False where that could bring no rows. */
export async function visitEnd(refs: Ref[]): Promise<boolean> {
  const rows = refs.map(elementOf);
  const scrolled = paneOf(rows);
  const { pane, axis, edge } = scrolled;
  const { offset: from, view, isAtEnd } = placeOf(scrolled);
  if (isAtEnd || !noticesScrolling(pane)) return false;
  visited = { pane, top: pane.scrollTop, left: pane.scrollLeft };
  const end = (rows.at(-1)?.getBoundingClientRect()[axis.end] ?? 0) - edge + from;
  for (const to of [end - view / 2, pane[axis.whole]]) {
    pane.scrollTo({ [axis.start]: to, behavior: 'instant' });
    await nextFrame();
  }
  return true;
}

export function leaveEnd(): void {
  visited?.pane.scrollTo({ top: visited.top, left: visited.left, behavior: 'instant' });
  visited = undefined;
}

/** All that may show that the list goes on past these rows. */
export async function listEdges(refs: Ref[]) {
  const rows = refs.map(elementOf);
  const [surroundings, stated] = [whileStill(() => surroundingsOf(rows)), rows[0] && statedRows(rows[0])];
  return { surroundings, stated, imitatesScrolling: await imitatesScrolling(rows) };
}

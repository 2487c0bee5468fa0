// A list's rows as they lie in the pane that scrolls it, and the control that leads to more of them.
import type { ListField } from '../../core/field.js';
import { nextFrame } from '../activity/activity.js';
import { nameOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { closest, lineage, parentOf } from '../dom/tree.js';
import { elementOf, type Ref } from '../refs.js';
import { surroundingsOf } from './near-list.js';
import { isDisabled } from './pager-parts.js';
import { type RawRecord, readMatch } from './read.js';
import { bodyRowsIn, isNotice } from './table.js';
import { imitatesScrolling, isVirtual, noticesScrolling, statedRows } from './virtual-list.js';

export interface RawRow {
  record: RawRecord;
  text: string;
  isNotice: boolean;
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

function paneOf(rows: Element[]) {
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
  const isOneLine = rows.length > 1 && new Set(rows.map((row) => row.getBoundingClientRect().top)).size === 1;
  const strip = isOneLine ? scrolling(SIDEWAYS) : undefined;
  const [axis, pane] = strip ? [SIDEWAYS, strip] : [DOWN, scrolling(DOWN) ?? page];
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
    isVirtual: isVirtual(rows, paneOf(rows).pane),
    isNotice: matches.length === 1 && matches.every(isNotice),
  };
}

export function readRows(refs: Ref[], field: ListField): RawRow[] {
  const rows = refs.map(elementOf);
  const { pane, axis, edge, isPage } = paneOf(rows);
  const isSticky = (box: Element) => /sticky|fixed/.test(getComputedStyle(box).position);
  const shared = new Set(lineage(parentOf(rows[rows.length >> 1] ?? pane)));
  return rows.map((row) => {
    const box = row.getBoundingClientRect();
    const boxes = [...lineage(row)];
    return {
      record: readMatch(row, field) as RawRecord,
      text: visibleText(row),
      isNotice: rows.length === 1 && isNotice(row),
      along: box[axis.start] - edge + pane[axis.offset],
      across: box[axis.side],
      size: box[axis.end] - box[axis.start],
      isPinned:
        (!isPage && !boxes.includes(pane)) || boxes.some((each) => !shared.has(each) && isSticky(each)),
    };
  });
}

/**
 * Scrolls to the start, a little back or ahead, or on: up to the row at `along`, which stays in sight so that two views
 * overlap, and by half a view at least. False when the pane did not move.
 */
export function scrollRows(refs: Ref[], along: number | 'start' | 'back' | 'ahead'): boolean {
  const { pane, axis, isPage } = paneOf(refs.map(elementOf));
  const [from, view] = [pane[axis.offset], pane[axis.view]];
  const to =
    typeof along === 'number'
      ? Math.max(along - view / 4, from + view / 2)
      : { start: -pane[axis.whole], back: from - view / 2, ahead: from + view / 2 }[along];
  // A page watches for the list's end to come into sight, which it cannot in a pane that is out of sight.
  if (!isPage) pane.scrollIntoView({ block: 'end', inline: 'nearest', behavior: 'instant' });
  pane.scrollTo({ [axis.start]: to, behavior: 'instant' });
  return Math.abs(pane[axis.offset] - from) >= 1;
}

let visited: { pane: Element; top: number; left: number } | undefined;

/** Brings the list's end into sight, and then its pane's. False where that could bring no rows. */
export async function visitEnd(refs: Ref[]): Promise<boolean> {
  const rows = refs.map(elementOf);
  const { pane, axis, edge } = paneOf(rows);
  const [from, view] = [pane[axis.offset], pane[axis.view]];
  if (from + view >= pane[axis.whole] - 1 || !noticesScrolling(pane)) return false;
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

export function pagerState(control: Element) {
  const href = control.closest('a')?.getAttribute('href') ?? undefined;
  return { isDisabled: isDisabled(control), href, name: nameOf(control) || visibleText(control) };
}

/** All that may show that the list goes on past these rows. */
export async function listEdges(refs: Ref[]) {
  const rows = refs.map(elementOf);
  const [surroundings, stated] = [surroundingsOf(rows), rows[0] && statedRows(rows[0])];
  return { surroundings, stated, imitatesScrolling: await imitatesScrolling(rows) };
}

// Whether a control belongs to one of a list's records, among which a task may have had to choose.
import type { TargetEntry } from '../../core/target.js';
import { collapseSpaces } from '../../core/text.js';
import { nameOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { lineage, selectAll, textNodesUnder } from '../dom/tree.js';
import { byKind } from './naming.js';

const RECORD = 'tr, li, article, [role=row], [role=listitem], [role=option], [role=gridcell]';
const MOST_LEVELS = 8;
const MOST_CELLS = 60;

export interface Place {
  /** What the control has in common with others of its kind, best first. */
  kinds: TargetEntry[];
  record?: { kinds: TargetEntry[]; text: string; cells: string[] };
}

/** A card is known by a box beside it that is built alike and has the same control. */
function isCard(box: Element, control: Element): boolean {
  const name = nameOf(control);
  return [box.previousElementSibling, box.nextElementSibling].some(
    (other) =>
      other?.localName === box.localName &&
      other.classList[0] === box.classList[0] &&
      selectAll(other, CSS.escape(control.localName)).some((each) => nameOf(each) === name),
  );
}

export function placeOf(control: Element): Place {
  const boxes = [...lineage(control)]
    .slice(0, MOST_LEVELS)
    .filter((box) => box.matches(RECORD) || isCard(box, control));
  // A table's header is about all its rows.
  if (control.closest('thead, [role=columnheader], th[scope=col]')) return { kinds: byKind(control) };
  // A cell, or a list of buttons, says nothing of the record that it is in.
  const own = visibleText(control);
  const box = boxes.find((each) => visibleText(each) !== own) ?? boxes[0];
  const cells = box
    ? textNodesUnder(box)
        .slice(0, MOST_CELLS)
        .map(({ data }) => collapseSpaces(data))
    : [];
  return {
    kinds: byKind(control),
    record: box && {
      kinds: byKind(box),
      text: collapseSpaces(visibleText(box)),
      cells: cells.filter(Boolean),
    },
  };
}

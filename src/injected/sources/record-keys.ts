// Tells one row or card from the others like it.
import { collapseSpaces, escapeRegex, hasWords } from '../../core/text.js';
import { ROW } from '../dom/columns.js';
import { isRepeated } from '../dom/records.js';
import { visibleText } from '../dom/text.js';
import { closest, encloses, lineage } from '../dom/tree.js';
import { counterpartOf, kindOf, type Run, runsIn, shapeOf } from './shapes.js';

export const MOST_LEVELS = 7;
const ITEM = `${ROW}, li, [role=listitem], article + article, article:has(+ article)`;

const boxesOf = (holder: Element) => [...lineage(holder)].slice(0, MOST_LEVELS);
const isRecord = (box: Element) => box.matches(`${ITEM}, dl`) || isRepeated(box);
export const isAmongRecords = (holder: Element) => boxesOf(holder).some(isRecord);

/** The holder's row or card, if another beside it is built in the same way. */
export function recordWithTwin(holder: Element): Element | undefined {
  const isTwin = (box: Element, other: Element) =>
    other !== box &&
    other.localName === box.localName &&
    shapeOf(other) === shapeOf(box) &&
    (box.matches(ITEM) ||
      (kindOf(box) !== box.localName && kindOf(box) === kindOf(other) && counterpartOf(holder, box, other)));
  return boxesOf(holder).find(
    (box) =>
      [...(box.parentElement?.children ?? [])].some((other) => isTwin(box, other)) && runsIn(box).length > 1,
  );
}

export interface RowKey {
  row: Element;
  has: string;
}

/** The holder's own row or card, if that has one of the task's values. */
export function keysAmong(values: string[], holder: Element): RowKey[] {
  const boxes = boxesOf(holder);
  const hasValue = (box: Element) => values.find((value) => hasWords(visibleText(box), value));
  const row = boxes.find((box) => box.matches(ROW)) ?? boxes.find(hasValue);
  const has = row && isRecord(row) ? hasValue(row) : undefined;
  return row && has !== undefined ? [{ row, has }] : [];
}

/** The row's other texts that the question spells out, without their signs: "#1042" is in "order 1042". */
function runsNamedBy(question: string, row: Element, holder: Element): Run[] {
  return runsIn(row)
    .map((run) => ({ ...run, text: /[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?/u.exec(run.text)?.[0] ?? '' }))
    .filter((run) => !encloses(holder, run.holder) && hasWords(question, run.text));
}

/** The words by which the question names the holder's row or card, longest first. */
export function keysIn(question: string, holder: Element): RowKey[] {
  const row = recordWithTwin(holder) ?? boxesOf(holder).find((box) => box.matches(ITEM));
  if (!row) return [];
  const keys = runsNamedBy(question, row, holder).map(({ text }) => ({ row, has: text }));
  return keys.sort((a, b) => b.has.length - a.has.length);
}

/** What touches the key on either side: a word, a sign, or another element. "Oak Lamp" is not "Oak Lamp Shade". */
function edgesOf(key: string, cell: Element): string[] {
  const runs = runsIn(cell);
  const at = runs.findIndex(({ text }) => hasWords(text, key));
  const { text, holder } = runs[at] ?? { text: collapseSpaces(visibleText(cell)), holder: cell };
  const [before = '', after = ''] = text.split(new RegExp(escapeRegex(collapseSpaces(key)), 'i'));
  const touching = [/(?:[\p{L}\p{N}]+|\S) ?$/u.exec(before), /^ ?(?:[\p{L}\p{N}]+|\S)/u.exec(after)];
  const edges = touching.map((words, side) => {
    const next = at < 0 ? undefined : runs[side === 0 ? at - 1 : at + 1];
    return words?.[0].replace(/\d+/g, '0') ?? (next ? kindOf(next.holder) : '');
  });
  return [kindOf(holder), ...edges];
}

/**
 * How the row has the words that it is known by, and where it has the rest of what the question names.
 * The same name in another column is somebody else's row.
 */
export function placeOfKey(element: Element, key: string, question: string): string {
  const row = closest(element, (box) => hasWords(visibleText(box), key)) ?? element;
  const cells = [...row.children];
  const index = cells.findIndex((cell) => hasWords(visibleText(cell), key));
  const named = runsNamedBy(question, row, element)
    .filter(({ text }) => !hasWords(text, key))
    .map(({ holder }) => cells.findIndex((cell) => encloses(cell, holder)));
  return JSON.stringify([index, edgesOf(key, cells[index] ?? row), named]);
}

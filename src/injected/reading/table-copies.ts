// A grid keeps its header, and frozen rows and columns, in sight by laying copies of them over its table.
import { lineage, parentOf } from '../dom/tree.js';

/** How far above a copy the box is that also holds the table. */
const LAYERS = 7;

const cellsIn = (table: Element) => [...table.querySelectorAll('td, th')];
const isLaidOver = (box: Element) => /absolute|fixed|sticky/.test(getComputedStyle(box).position);

function overlap(one: Element, other: Element): boolean {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
}

function findOriginal(table: HTMLTableElement): HTMLTableElement | undefined {
  const boxes = [...lineage(table)].slice(0, LAYERS);
  const layer = boxes.findLast((box) => isLaidOver(box) && box.querySelectorAll('table').length <= 1);
  const around = layer && parentOf(layer);
  if (!around) return undefined;
  const others = [...around.querySelectorAll('table')].filter((other) => !other.contains(table));
  // The layers of one ARIA grid number their rows alike, wherever they lie.
  if (
    table.role === 'presentation' &&
    table.querySelector('[aria-rowindex]') &&
    around.matches('[aria-colcount]')
  ) {
    const isBase = (other: Element) =>
      ![...lineage(other)].some((box) => parentOf(box) === around && isLaidOver(box));
    return others.find((other) => isBase(other) && other.querySelector('[aria-rowindex]'));
  }
  return others.find((other) => {
    if (!overlap(table, other)) return false;
    const [own = [], texts = []] = [table, other].map((each) =>
      cellsIn(each).map((cell) => cell.textContent.trim()),
    );
    return texts.length > own.length && own.every((text) => texts.includes(text));
  });
}

/** Kept for one call from Node, which reads many rows. */
const originals = new Map<Element, HTMLTableElement | undefined>();

function originalOf(element: Element): HTMLTableElement | undefined {
  const table = element.closest('table');
  if (!table) return undefined;
  if (originals.size === 0) queueMicrotask(() => originals.clear());
  if (!originals.has(table)) originals.set(table, findOriginal(table));
  return originals.get(table);
}

/** Whether it is such a copy, or a part of one. */
export const isCopy = (element: Element) => originalOf(element) !== undefined;

/** Whether it is a copy of a whole row of data, which the table itself may never draw. */
export function isFrozenRow(row: Element): boolean {
  const width = originalOf(row)?.tBodies[0]?.rows[0]?.cells.length;
  return row.children.length === width && row.matches('tbody > [aria-rowindex]');
}

import { collapseSpaces } from '../../core/text.js';
import { controlOf } from './controls.js';
import { selectAll } from './css.js';
import { contentOf, isField } from './state.js';
import { visibleText } from './text.js';
import { closest, parentOf } from './tree.js';
import { hidesContent } from './visibility.js';

export interface TableText {
  header: string[][];
  body: string[][];
}

const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';
const ROWS = 'tr, [role=row]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';

/** The shown parts of a table or row, leaving out those of tables nested in it. */
function partsOf(owner: Element, ownerKind: string, partKind: string): Element[] {
  const found = owner.shadowRoot ? selectAll(owner, partKind) : [...owner.querySelectorAll(partKind)];
  return found.filter(
    (part) => closest(parentOf(part), (each) => each.matches(ownerKind)) === owner && !hidesContent(part),
  );
}

function cellText(cell: Element): string {
  const field = cell.querySelector(
    'select, textarea, input:not([type=checkbox], [type=radio], [type=hidden])',
  );
  return collapseSpaces(
    visibleText(cell) || (field && isField(field) && field.checkVisibility() ? contentOf(field) : ''),
  );
}

const span = (cell: Element, name: string) =>
  Number(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`) ?? 1);

/** A cell that spans rows or columns stands in each of them. */
function gridOf(rows: Element[]): string[][] {
  const grid: string[][] = rows.map(() => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of partsOf(row, ROWS, CELLS)) {
      while (grid[top]?.[left] !== undefined) left++;
      const [text, width] = [cellText(cell), Math.min(span(cell, 'colspan') || 1, 1000)];
      for (let below = top; below < top + (span(cell, 'rowspan') || rows.length); below++) {
        const line = grid[below];
        if (!line || rows[below]?.parentElement !== row.parentElement) break;
        for (let column = left; column < left + width; column++) line[column] = text;
      }
      left += width;
    }
  }
  return grid.map((line) => Array.from(line, (text) => text ?? ''));
}

/** Undefined when the element neither is a table nor holds exactly one. */
export function readTable(element: Element): TableText | undefined {
  const table = controlOf(element, TABLES);
  if (!table.matches(TABLES)) return undefined;
  const cellsOf = (row: Element) => partsOf(row, ROWS, CELLS);
  const isFooter = (row: Element) => row.parentElement?.localName === 'tfoot';
  const isHeader = (row: Element) =>
    row.parentElement?.localName === 'thead' ||
    cellsOf(row).every((cell) => cell.matches('th:not([scope=row]), [role=columnheader], :empty'));

  const rows = partsOf(table, TABLES, ROWS).filter((row) => !isFooter(row) && cellsOf(row).length > 0);
  const grid = gridOf(rows);
  const width = grid.reduce((widest, line) => Math.max(widest, line.length), 0);
  // One cell across the whole table is a title or a "No results" notice, not a record.
  const isBanner = (row: Element, index: number) =>
    width > 1 &&
    cellsOf(row).length === 1 &&
    grid[index]?.length === width &&
    new Set(grid[index]).size === 1;
  const kept = rows.flatMap((row, index) => (isBanner(row, index) ? [] : { row, line: grid[index] ?? [] }));

  const hasHead = kept.some(({ row }) => row.parentElement?.localName === 'thead');
  const firstRecord = kept.findIndex(({ row }) =>
    hasHead ? row.parentElement?.localName !== 'thead' : !isHeader(row),
  );
  const headerRows = firstRecord === -1 ? kept.length : Math.max(1, firstRecord);
  const lines = kept.map(({ line }) => line);
  return { header: lines.slice(0, headerRows), body: lines.slice(headerRows) };
}

import { collapseSpaces } from '../../core/text.js';
import { contentOf, isField } from '../dom/control-state.js';
import { controlOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { closestMatch, encloses, parentOf, selectAll } from '../dom/tree.js';
import { hidesContent } from '../visibility/visibility.js';
import { isCopy, isFrozenRow } from './table-copies.js';

export interface TableText {
  header: string[][];
  body: string[][];
  /** Set when the grid has more columns than it draws. */
  columnsInAll?: number;
  /** Its labels run down the side. */
  isOneRecord?: boolean;
}

export const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';
export const ROWS = 'tr, [role=row]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';

/** The shown parts of a table or row, leaving out those of tables nested in it. */
function partsOf(owner: Element, ownerKind: string, partKind: string): Element[] {
  const found = owner.shadowRoot ? selectAll(owner, partKind) : [...owner.querySelectorAll(partKind)];
  return found.filter((part) => closestMatch(parentOf(part), ownerKind) === owner && !hidesContent(part));
}

const cellsOf = (row: Element) => partsOf(row, ROWS, CELLS);

function cellText(cell: Element): string {
  const field = cell.querySelector(
    'select, textarea, input:not([type=checkbox], [type=radio], [type=hidden], [type=password])',
  );
  return collapseSpaces(
    visibleText(cell) || (field && isField(field) && field.checkVisibility() ? contentOf(field) : ''),
  );
}

/** What a cell says with no words: a tick box, or an icon that has a name. */
function signIn(cell: Element): string {
  const sign = selectAll(cell, 'input[type=checkbox], img[alt], :is(svg, [role=img])[aria-label]').find(
    (each) => each.checkVisibility(),
  );
  return sign ? (isField(sign) ? contentOf(sign) : (sign.getAttribute('alt') ?? sign.ariaLabel ?? '')) : '';
}

const span = (cell: Element, name: string) =>
  Number.parseInt(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`) ?? '1', 10);

interface Line {
  row: Element;
  /** The cells that are in the row itself. */
  own: Element[];
  /** A cell that spans rows or columns stands in each of them. */
  cells: (Element | undefined)[];
}

export function linesOf(table: Element): Line[] {
  return linesFrom(partsOf(table, TABLES, ROWS));
}

function linesFrom(rows: Element[]): Line[] {
  const lines: Line[] = rows.map((row) => ({ row, own: cellsOf(row), cells: [] }));
  for (const [top, { row, own, cells }] of lines.entries()) {
    let left = 0;
    for (const cell of own) {
      while (cells[left]) left++;
      const width = Math.min(Math.max(span(cell, 'colspan') || 1, 1), 1000);
      const height = span(cell, 'rowspan') === 0 ? lines.length : Math.max(span(cell, 'rowspan') || 1, 1);
      for (const line of lines.slice(top, top + height)) {
        if (line.row.parentElement !== row.parentElement) break;
        for (let column = left; column < left + width; column++) line.cells[column] = cell;
      }
      left += width;
    }
  }
  return asNumbered(
    lines.flatMap(({ row, own, cells }) => (own.length > 0 ? { row, own, cells: Array.from(cells) } : [])),
  );
}

/** A grid that places its rows and cells by style says their order in ARIA, and may draw one row in several parts. */
function asNumbered(lines: Line[]): Line[] {
  if (!lines.every(({ row, cells }) => row.ariaRowIndex && cells.every((cell) => cell?.ariaColIndex)))
    return lines;
  const byNumber = new Map<number, Line>();
  for (const { row, own, cells } of lines) {
    const line = byNumber.get(Number(row.ariaRowIndex)) ?? { row, own, cells: [] };
    // Duplicate indexes cannot be trusted.
    if (line.cells.some((had) => cells.some((cell) => cell?.ariaColIndex === had?.ariaColIndex)))
      return lines;
    line.cells = [...line.cells, ...cells].sort((a, b) => Number(a?.ariaColIndex) - Number(b?.ariaColIndex));
    byNumber.set(Number(row.ariaRowIndex), line);
  }
  return [...byNumber].sort(([a], [b]) => a - b).map(([, line]) => line);
}

const isIn = (section: string, { row }: Line) => row.parentElement?.localName === section;
const isHeader = (line: Line) =>
  isIn('thead', line) ||
  line.own.every((cell) => cell.matches('th:not([scope=row]), [role=columnheader], :empty'));

/** Grids that keep their header in sight draw it as a table of its own. */
export function linesIn(element: Element): Line[] | undefined {
  const table = controlOf(element, TABLES);
  const own = table.matches(TABLES) ? linesOf(table) : undefined;
  if (own?.length) return own;
  // A box may have the role of a grid, and leave the rows to tables in it.
  const isInRow = (each: Element) =>
    encloses(element, closestMatch(parentOf(each), ROWS) ?? document.documentElement);
  const tables = selectAll(element, TABLES).filter((each) => !hidesContent(each) && !isInRow(each));
  const filled = tables.filter((each) => !isCopy(each)).map(linesOf);
  const [head, body, ...more] = filled.filter(({ length }) => length > 0);
  if (!head) return own ?? (tables.length > 0 ? [] : undefined);
  const frozen = tables.filter(isCopy).flatMap((copy) => linesOf(copy).filter(({ row }) => isFrozenRow(row)));
  if (!body && frozen.length > 0) {
    const byNumber = new Map([...frozen, ...head].map((line) => [Number(line.row.ariaRowIndex), line]));
    return [...byNumber].sort(([a], [b]) => a - b).map(([, line]) => line);
  }
  const isTitled = (line: Line) => isHeader(line) && visibleText(line.row) !== '';
  const isSplit = head.every(isHeader) && !body?.some(isTitled) && more.length === 0;
  return !body || isSplit ? [...head, ...(body ?? [])] : undefined;
}

/** The rows of the one table that the element is or holds. */
export function bodyRowsIn(element: Element): Element[] {
  return (linesIn(element) ?? []).flatMap((line) => (isHeader(line) || isCopy(line.row) ? [] : line.row));
}

/** Whether this is the row, or its one cell, that says "No results" across a table with no others. */
export function isNotice(element: Element): boolean {
  const row = element.matches('td') ? element.parentElement : element;
  if (!(row instanceof HTMLTableRowElement) || row.cells.length !== 1) return false;
  const others = [...(row.parentElement?.children ?? [])].filter((each) => each !== row);
  const isWide = (row.cells[0]?.colSpan ?? 1) > 1;
  return (
    isWide && row.parentElement?.localName === 'tbody' && others.every((each) => visibleText(each) === '')
  );
}

/** A table whose header is drawn elsewhere, or only for screen readers, still has its own. */
function unseenHeader(line: Line | undefined): string[][] {
  const rows = [...(line?.row.closest('table')?.tHead?.rows ?? [])];
  const texts = rows.map((row) =>
    [...row.cells].flatMap((cell) =>
      getComputedStyle(cell).display === 'none'
        ? []
        : Array(cell.colSpan).fill(collapseSpaces(cell.textContent)),
    ),
  );
  return texts.filter((cells) => cells.length === line?.cells.length && cells.some(Boolean));
}

function columnsInAll([line]: Line[], width: number): number | undefined {
  const table = closestMatch(
    line?.row ?? null,
    '[aria-colcount], table:not([role=presentation], [role=none])',
  );
  const count = Number(table?.ariaColCount);
  const isWider = (box: Element) => box.scrollWidth > box.clientWidth + 50;
  if (!table || !(count > width)) return undefined;
  return table.closest('canvas') || [table, ...selectAll(table, '*')].some(isWider) ? count : undefined;
}

const recordTexts = ({ cells }: Line, header: string[][]) =>
  cells.map((cell, column) => {
    const isNamed = header.some((texts) => texts[column]);
    // The rows' numbers show only in the copies.
    if (!cell || (!isNamed && cell.localName === 'th' && isCopy(cell))) return '';
    return cellText(cell) || (isNamed ? signIn(cell) : '');
  });

/** Kept for one call from Node, which reads many rows. Undefined for a table whose rows stand alone. */
const linesByTable = new Map<Element, Map<Element, Line> | undefined>();

/** Only a cell that spans rows, or a row that is drawn in parts, makes one line depend on others. */
function lineOf(row: Element, table: Element): Line | undefined {
  if (linesByTable.size === 0) queueMicrotask(() => linesByTable.clear());
  if (!linesByTable.has(table)) {
    const isJoined =
      !table.contains(row) || table.querySelector('[rowspan], [aria-rowspan], [aria-rowindex]');
    linesByTable.set(table, isJoined ? new Map(linesOf(table).map((line) => [line.row, line])) : undefined);
  }
  const lines = linesByTable.get(table);
  return lines ? lines.get(row) : linesFrom([row])[0];
}

/** One row of a table whose header is known. It gives no record if it is a header, a notice or a further part. */
export function readRow(row: Element, header: string[][]): TableText {
  const table = closestMatch(row, TABLES);
  if (!table || closestMatch(table, ROWS)) return { header, body: [] };
  const line = lineOf(row, table);
  const isRecord = line && !isHeader(line) && (header[0]?.length === 1 || new Set(line.cells).size > 1);
  const texts = isRecord ? recordTexts(line, header) : [];
  // A table with no header cells has its first row for a header.
  const isFirstAgain = `${texts}` === `${header[0]}` && row === linesOf(table)[0]?.row;
  return { header, body: texts.some(Boolean) && !isFirstAgain ? [texts] : [] };
}

/** Undefined when the element neither is a table nor holds exactly one. */
export function readTable(element: Element): TableText | undefined {
  const all = linesIn(element)?.filter((line) => !isIn('tfoot', line));
  if (!all) return undefined;
  const width = all.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
  // One cell across the whole table is a title or a "No results" notice, not a record.
  const lines = all.filter(({ cells }) => width === 1 || cells.length < width || new Set(cells).size > 1);
  const textsOf = ({ cells }: Line) => cells.map((cell) => (cell ? cellText(cell) : ''));

  const isLabelled = ({ cells: [label, value] }: Line) =>
    label?.localName === 'th' && value?.localName === 'td';
  if (width === 2 && lines.length > 0 && lines.every(isLabelled)) {
    const pairs = lines.map(textsOf);
    return {
      header: [pairs.map(([label = '']) => label)],
      body: [pairs.map(([, value = '']) => value)],
      isOneRecord: true,
    };
  }

  const hasHead = lines.some((line) => isIn('thead', line));
  const firstRecord = lines.findIndex((line) => (hasHead ? !isIn('thead', line) : !isHeader(line)));
  const isHeadless =
    firstRecord !== -1 && lines.slice(0, firstRecord).every((line) => !textsOf(line).some(Boolean));
  const unseen = isHeadless ? unseenHeader(lines[firstRecord]) : [];
  const headerRows = firstRecord === -1 ? lines.length : Math.max(unseen.length > 0 ? 0 : 1, firstRecord);
  const header = unseen.length > 0 ? unseen : lines.slice(0, headerRows).map(textsOf);
  const repeatsHeader = (line: Line) =>
    isHeader(line) && header.some((texts) => `${texts}` === `${textsOf(line)}`);
  const body = lines
    .slice(headerRows)
    .filter((line) => !repeatsHeader(line))
    .map((line) => recordTexts(line, header));
  return { header, body, columnsInAll: columnsInAll(lines, width) };
}

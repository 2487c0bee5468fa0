// What a table or a grid calls its columns.
export const ROW = 'tr, [role=row]';
const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
const HEADER = 'th, [role=columnheader]';
const TOP_ROWS = 5;

const spanOf = (cell: Element) => Number(cell.getAttribute('colspan')) || 1;

/** The corner over the rows' own names is often an ordinary cell. */
function isHeaderRow(row: Element): boolean {
  const isHeader = (cell: Element, index: number) =>
    cell.matches(HEADER) || (index === 0 && cell.textContent.trim() === '');
  return row.matches('thead > tr') || [...row.children].every(isHeader);
}

export interface HeaderRow {
  row: Element;
  /** Among its table's rows, from 1. */
  place: number;
  /** It is in a table of its own, right before the records' table. */
  isApart?: boolean;
}

/** Without a pass over all rows, since each cell of a long list asks for them. */
function topRowsIn(box: Element): Element[] {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_ELEMENT);
  const rows: Element[] = [];
  while (rows.length < TOP_ROWS && walker.nextNode()) {
    const element = walker.currentNode as Element;
    if (element.matches(ROW)) rows.push(element);
  }
  return rows;
}

/** The header rows at the top of the row's table. A row of one cell is a title, and names no column. */
export function headerRowsOver(own: Element): HeaderRow[] {
  const table = own.closest(TABLE);
  if (!table) return [];
  const found: HeaderRow[] = [];
  for (const [index, row] of topRowsIn(table).entries()) {
    if (row === own) break;
    const isTitle = row.childElementCount === 1 && own.childElementCount > 1;
    if (!isTitle && isHeaderRow(row)) found.push({ row, place: index + 1 });
  }
  // Under a head, a row of a checkbox and a row header is data.
  const inHead = found.filter(({ row }) => row.matches('thead > tr'));
  if (inHead.length > 0) return inHead;
  return found.length > 0 ? found : headerRowsBefore(table);
}

/** A header that stays in view while the rows scroll is often a table with nothing else in it. */
function headerRowsBefore(table: Element): HeaderRow[] {
  let box: Element | null = table;
  while (box && !box.previousElementSibling) box = box.parentElement;
  const rows = box?.previousElementSibling ? topRowsIn(box.previousElementSibling) : [];
  return rows.every(isHeaderRow) ? rows.map((row, index) => ({ row, place: index + 1, isApart: true })) : [];
}

/** The cell of another row that is in the same column. */
export function cellOver(cell: Element, row: Element): Element | undefined {
  const cells = [...(cell.parentElement?.children ?? [])];
  let left = cells.slice(0, cells.indexOf(cell)).reduce((sum, each) => sum + spanOf(each), 0);
  for (const each of row.children) {
    left -= spanOf(each);
    if (left < 0) return each;
  }
  return undefined;
}

// Cells under a header, from a delimited file or a workbook.
import { columnKey, isSecretColumn, type Rows } from '../../core/batch.js';
import type { JsonObject } from '../../core/json.js';
import { code } from '../wording.js';
import { missingColumns, RowsProblem } from './problem.js';

/** How far down a header is looked for. */
export const HEAD_LINES = 50;

export interface Header {
  /** Its place among the lines, from 0. */
  index: number;
  cells: string[];
  /** The columns that the spec uses and it lacks. */
  missing: Rows['columns'];
}

export const filled = (cells: string[]) => cells.filter((cell) => cell.trim() !== '');

/** The first line that names what the spec uses. A lone cell above a wider line is a title. */
export function findHeader(head: string[][], { columns }: Rows): Header | undefined {
  const lines = head.slice(0, HEAD_LINES).map((cells, index) => {
    const keys = cells.map(columnKey);
    return { index, cells, missing: columns.filter(({ name }) => !keys.includes(columnKey(name))) };
  });
  const fewest = Math.min(...lines.map(({ missing }) => missing.length));
  const best = lines.filter(({ cells, missing }) => missing.length === fewest && filled(cells).length > 0);
  return best.find(({ cells }) => filled(cells).length > 1) ?? best[0];
}

const TOTAL = /^((grand |sub)?totals?|sum|summe|gesamt|合计|总计|小计|合計)[:：]?$/i;

/** The word, figures and gaps. A firm called Total has more to its row. */
function isTotal(cells: string[]): boolean {
  const [label = '', ...figures] = filled(cells);
  const hasGaps = figures.length + 1 < cells.length;
  return TOTAL.test(label) && hasGaps && figures.length > 0 && !figures.some((cell) => /\p{L}/u.test(cell));
}

/** Currency signs or `(kg)` under some of the names, and nothing under the others. */
function isUnits(cells: string[]): boolean {
  const units = filled(cells);
  return units.length < cells.length && units.every((cell) => /^(\p{Sc}|%|[([]\D{1,8}[)\]])$/u.test(cell));
}

/** Turns each line under the header into a record. Gives nothing for one that is blank, or the header again. */
export function recordMaker(header: Header, rows: Rows, place: string) {
  const names = header.cells.map((cell) => cell.replace(/\s+/g, ' ').trim());
  if (header.missing.length > 0) {
    // In a file with no header, what seem to be names are values.
    const isGuess = header.missing.length === rows.columns.length;
    const hides = isGuess && rows.columns.some(({ name }) => isSecretColumn(name, rows));
    throw missingColumns(header.missing, hides ? [] : filled(names), place);
  }
  const keys = names.map(columnKey);
  const twice = names.find((name, index) => name && keys.indexOf(columnKey(name)) < index);
  if (twice) throw new RowsProblem(`${place} has two columns called ${code(twice)}. Rename one.`);

  let isFirst = true;
  return (cells: string[], line = place): JsonObject | undefined => {
    const isHeader = names.length > 1 && header.cells.every((cell, index) => cells[index] === cell);
    if (isHeader || filled(cells).length === 0) return undefined;
    const lacking = rows.columns.find(({ name }) => keys.indexOf(columnKey(name)) >= cells.length);
    if (lacking)
      throw new RowsProblem(
        `${line} ends before the column ${code(lacking.name)}. Complete the line, or delete it.`,
      );
    const named = cells.slice(0, names.findLastIndex(Boolean) + 1);
    if (isFirst && filled(named).length > 0 && isUnits(named))
      throw new RowsProblem(
        `${line} has a line of units under its header, which would be run as a task. Delete it.`,
      );
    isFirst = false;
    if (isTotal(named))
      throw new RowsProblem(`${line} has a line of totals, which would be run as a task. Delete it.`);
    const entries = names.map((name, index) => [name, (cells[index] ?? '').replace(/\r\n?/g, '\n')]);
    return Object.fromEntries(entries.filter(([name]) => name));
  };
}

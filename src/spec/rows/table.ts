// Cells under a header, from a delimited file or a workbook.

import { columnKey, isSecretColumn, type Rows } from '../../core/batch.js';
import { UsageError } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import { vocabulary } from '../../core/words/index.js';
import { code, listed, nearest, sentences } from '../wording.js';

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

const TOTAL = new RegExp(`^${vocabulary.pattern('total')}[:：]?$`, 'i');

/** The word, figures and gaps. A firm called Total has more to its row. */
function isTotal(cells: string[]): boolean {
  const [label = '', ...figures] = filled(cells);
  const hasGaps = figures.length + 1 < cells.length;
  return TOTAL.test(label) && hasGaps && figures.length > 0 && !figures.some((cell) => /\p{L}/u.test(cell));
}

const UNIT_SIGN = /^(\p{Sc}|%|[([]\D{1,12}[)\]])$/u;
const FIGURE = /^\P{L}*\d\P{L}*$/u;

const isUnit = (cell: string) =>
  UNIT_SIGN.test(cell) || vocabulary.is('unit', cell) || Intl.supportedValuesOf('currency').includes(cell);

/** Signs such as `$` or `(kg)` among gaps; or, over the next line's figures alone, units or any words after a gap. */
function isUnits(cells: string[], next: string[] = []): boolean {
  const written = [...cells.entries()].filter(([, cell]) => !/^[\s\-–]*$/.test(cell));
  const hasGaps = written.length < cells.length;
  const isOverFigure = (index: number) => FIGURE.test(next[index] ?? '');
  if (written.length === 0) return cells.some((cell, index) => cell !== '' && isOverFigure(index));
  return written.every(([index, cell]) =>
    isOverFigure(index)
      ? isUnit(cell) || (cells[0] === '' && !/\d/.test(cell))
      : hasGaps && UNIT_SIGN.test(cell),
  );
}

const namesIn = ({ cells }: Header) => cells.map((cell) => cell.replace(/\s+/g, ' ').trim());

export function recordUnder(header: Header, cells: string[]): JsonObject {
  const entries = namesIn(header).map((name, index) => [name, (cells[index] ?? '').replace(/\r\n?/g, '\n')]);
  return Object.fromEntries(entries.filter(([name]) => name));
}

/** Turns each line under the header into a record. Gives nothing for one that is blank, or the header again. */
export function recordMaker(header: Header, rows: Rows, place: string) {
  const names = namesIn(header);
  if (header.missing.length > 0) {
    // In a file with no header, what seem to be names are values.
    const isGuess = header.missing.length === rows.columns.length;
    const hides = isGuess && rows.columns.some(({ name }) => isSecretColumn(name, rows));
    throw missingColumns(header.missing, hides ? [] : filled(names), place);
  }
  const keys = names.map(columnKey);
  const twice = names.find((name, index) => name && keys.indexOf(columnKey(name)) < index);
  if (twice) throw new RowsError(`${place} has two columns called ${code(twice)}. Rename one.`);

  let first: { cells: string[]; line: string } | undefined;
  let count = 0;
  return (cells: string[], line = place): JsonObject | undefined => {
    const isHeader = names.length > 1 && header.cells.every((cell, index) => cells[index] === cell);
    if (isHeader || filled(cells).length === 0) return undefined;
    const lacking = rows.columns.find(({ name }) => keys.indexOf(columnKey(name)) >= cells.length);
    if (lacking)
      throw new RowsError(
        `${line} ends before the column ${code(lacking.name)}. Complete the line, or delete it.`,
      );
    const named = cells.slice(0, names.findLastIndex(Boolean) + 1);
    first ??= { cells: named, line };
    if (++count <= 2 && isUnits(first.cells, count === 2 ? named : []))
      throw new RowsError(
        `${first.line} has a line of units under its header, which would be run as a task. Delete it.`,
      );
    if (isTotal(named))
      throw new RowsError(`${line} has a line of totals, which would be run as a task. Delete it.`);
    return recordUnder(header, cells);
  };
}

/** A row as its source has it, and how messages point at it. */
export interface Item {
  place: string;
  value: Json;
  /** In a workbook, the values without their formats. */
  stored?: Json;
  isHidden?: boolean;
}

/** What is wrong with rows as they were saved. `readEntries` adds the place in the spec. */
export class RowsError extends Error {}

export function missingColumns(missing: Rows['columns'], found: string[], place: string): UsageError {
  return new UsageError(
    missing.map(({ name, at }) => {
      const near = nearest(name, found);
      const advice = near
        ? `Did you mean ${code(near)}?`
        : found.length > 0 && `It has ${listed(found.map(code), 'and')}.`;
      return { at, message: sentences(`${place} has no column ${code(name)}.`, advice) };
    }),
  );
}

import { type Options, stringify } from 'csv-stringify/sync';
import type { DataLine } from './data-files.js';
import { type Cell, columnsOf, PART_LENGTH, recordsOf } from './records.js';

/** Excel reads UTF-8 only after this mark. */
const BYTE_ORDER_MARK = '\ufeff';
const LINE_END = '\r\n';
const QUOTE = 0x22;
/** It starts as a formula does, but can only be a figure. */
const NEGATIVE = /^-\p{Sc}?\.?\d[\d.,' \u00a0\u202f]*(?:[eE][+-]?\d+|%|\p{Sc})?$/u;

/** Reads the lines twice: first for the columns, which may differ from task to task. */
export function* csvParts(lines: () => Iterable<DataLine>): Generator<string | Buffer> {
  let last: { line: DataLine; records: Map<string, Cell>[] } | undefined;
  // A run of one task would make the same records twice in a row.
  const recordsOnce = (line: DataLine) => {
    if (last?.line.data !== line.data || last.line.row !== line.row || last.line.repeat !== line.repeat)
      last = { line, records: recordsOf(line) };
    return last.records;
  };
  const header = columnsOf(lines(), recordsOnce);
  yield BYTE_ORDER_MARK + csv([header]);
  for (const line of lines()) {
    const rows = recordsOnce(line).map((record) => header.map((column) => record.get(column) ?? ''));
    if (!rows.some((cells) => cells.some(isLong))) yield csv(rows);
    else for (const cells of rows) yield* longLine(cells);
  }
}

const isLong = (cell: Cell): cell is string => typeof cell === 'string' && cell.length >= PART_LENGTH;

/** A download can fill thousands of long cells, and one text of them all takes many times its size in memory. */
function* longLine(cells: Cell[]): Generator<string | Buffer> {
  for (const [index, cell] of cells.entries()) {
    const ending = index < cells.length - 1 ? ',' : LINE_END;
    yield isLong(cell) && cell.includes('"')
      ? quotedCell(cell, ending)
      : csv([[cell]], { eof: false }) + ending;
  }
}

/** The same as the library writes. It makes a string for every quote, and a download's JSON has millions. */
function quotedCell(cell: string, ending: string): Buffer {
  const start = [[cell.slice(0, 1)]];
  const isFormula = csv(start) !== csv(start, { escape_formulas: false });
  const bytes = Buffer.from(isFormula ? `'${cell}` : cell);
  const quoted = Buffer.allocUnsafe(2 * bytes.length + 4);
  let length = quoted.write('"');
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index] as number;
    quoted[length++] = byte;
    if (byte === QUOTE) quoted[length++] = byte;
  }
  return quoted.subarray(0, length + quoted.write(`"${ending}`, length));
}

function csv(rows: Cell[][], options?: Options): string {
  return stringify(rows, {
    escape_formulas: true,
    cast: { string: (value) => (NEGATIVE.test(value) ? { value, escape_formulas: false } : value) },
    record_delimiter: LINE_END,
    quoted_match: /[\r\n\t;]/,
    ...options,
  });
}

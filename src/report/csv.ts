import { type Options, stringify } from 'csv-stringify/sync';
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import type { DataLine } from './data-files.js';

/** Excel reads UTF-8 only after this mark. */
const BYTE_ORDER_MARK = '\ufeff';
/** Excel spills a cell of over 32,767 characters into the rows below, so a longer text is split. */
const PART_LENGTH = 16_000;
const MAX_CELL_LENGTH = 32_000;
const LINE_END = '\r\n';
const QUOTE = 0x22;

type Cell = string | number;

/** Reads the lines twice: first for the columns, which may differ from task to task. */
export function* csvParts(lines: () => Iterable<DataLine>): Generator<string | Buffer> {
  let last: { line: DataLine; records: Map<string, Cell>[] } | undefined;
  // A run of one task would make the same records twice in a row.
  const recordsOnce = (line: DataLine) => {
    if (last?.line.data !== line.data || last.line.row !== line.row)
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

export function columnsOf(lines: Iterable<DataLine>, recordsIn = recordsOf): string[] {
  const columns = new Set<string>();
  for (const line of lines) {
    for (const record of recordsIn(line)) for (const column of record.keys()) columns.add(column);
  }
  return [...columns];
}

function csv(rows: Cell[][], options?: Options): string {
  return stringify(rows, {
    escape_formulas: true,
    record_delimiter: LINE_END,
    quoted_match: /[\r\n\t;]/,
    ...options,
  });
}

export function recordsOf({ row = {}, data }: DataLine): Map<string, Cell>[] {
  const table = tableOf(data, Object.keys(row).length > 0);
  const beside = Object.entries(data).filter(([, value]) => value !== table);
  return (table ?? [{}]).map((item) => {
    const record = new Map<string, Cell>();
    for (const [name, value] of [...Object.entries(row), ...Object.entries(item), ...beside]) {
      addCells(record, name, value);
    }
    return record;
  });
}

/** The list whose records each get a line. A batch keeps one line per row, unless it has no other data. */
function tableOf(data: JsonObject, hasRow: boolean): JsonObject[] | undefined {
  const values = Object.values(data);
  const tables = values.filter(
    (value): value is JsonObject[] => Array.isArray(value) && value.length > 0 && value.every(isRecord),
  );
  return tables.length === 1 && (!hasRow || values.length === 1) ? tables[0] : undefined;
}

function addCells(record: Map<string, Cell>, name: string, value: Json): void {
  if (isRecord(value)) {
    for (const [key, inner] of Object.entries(value)) addCells(record, `${name}.${key}`, inner);
    return;
  }
  let column = name;
  while (record.has(column)) column = `data.${column}`;
  const cell = cellOf(value);
  const parts = typeof cell === 'string' && cell.length > MAX_CELL_LENGTH ? partsOf(cell) : null;
  for (const [index, part] of (parts ?? [cell]).entries()) {
    record.set(index === 0 ? column : `${column} (part ${index + 1})`, part);
  }
}

/** Counted in code points, which only text with surrogates needs a pattern for. */
function partsOf(text: string): string[] {
  if (/[\ud800-\udbff]/.test(text)) return text.match(new RegExp(`.{1,${PART_LENGTH}}`, 'gsu')) ?? [];
  const length = Math.ceil(text.length / PART_LENGTH);
  return Array.from({ length }, (_, index) => text.slice(index * PART_LENGTH, (index + 1) * PART_LENGTH));
}

function cellOf(value: Json): Cell {
  if (value === null) return '';
  return typeof value === 'string' || typeof value === 'number' ? value : JSON.stringify(value);
}

import { stringify } from 'csv-stringify/sync';
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import type { DataLine } from './data-files.js';

/** Excel reads UTF-8 only after this mark. */
const BYTE_ORDER_MARK = '\ufeff';
/** Excel spills a cell of over 32,767 characters into the rows below, so a longer text is split. */
const CELL_OF_TEXT = /.{1,16000}/gsu;
const MAX_CELL_LENGTH = 32_000;

type Cell = string | number;

/** Reads the lines twice: first for the columns, which may differ from task to task. */
export function* csvParts(lines: () => Iterable<DataLine>): Generator<string> {
  const header = columnsOf(lines());
  yield BYTE_ORDER_MARK + csv([header]);
  for (const line of lines()) {
    yield csv(recordsOf(line).map((record) => header.map((column) => record.get(column) ?? '')));
  }
}

export function columnsOf(lines: Iterable<DataLine>): string[] {
  const columns = new Set<string>();
  for (const line of lines) {
    for (const record of recordsOf(line)) for (const column of record.keys()) columns.add(column);
  }
  return [...columns];
}

function csv(rows: Cell[][]): string {
  return stringify(rows, { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[\r\n\t;]/ });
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
  const parts = typeof cell === 'string' && cell.length > MAX_CELL_LENGTH ? cell.match(CELL_OF_TEXT) : null;
  for (const [index, part] of (parts ?? [cell]).entries()) {
    record.set(index === 0 ? column : `${column} (part ${index + 1})`, part);
  }
}

function cellOf(value: Json): Cell {
  if (value === null) return '';
  return typeof value === 'string' || typeof value === 'number' ? value : JSON.stringify(value);
}

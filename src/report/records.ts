// A task's row and data as the lines of a table. Also runs in the browser.
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import type { DataLine } from './data-files.js';

/** Excel spills a cell of over 32,767 characters into the rows below, so a longer text is split. */
export const PART_LENGTH = 16_000;
const MAX_CELL_LENGTH = 32_000;

export type Cell = string | number;

export function columnsOf(lines: Iterable<DataLine>, recordsIn = recordsOf): string[] {
  const columns = new Set<string>();
  for (const line of lines) {
    for (const record of recordsIn(line)) for (const column of record.keys()) columns.add(column);
  }
  return [...columns];
}

export function recordsOf({ row = {}, repeat, data }: DataLine): Map<string, Cell>[] {
  const table = tableOf(data, Object.keys(row).length > 0);
  const beside = Object.entries(data).filter(([, value]) => value !== table);
  return (table?.length ? table : [{}]).map((item) => {
    const record = new Map<string, Cell>();
    for (const [name, value] of [...Object.entries(row), ...Object.entries(item), ...beside]) {
      addCells(record, name, value);
    }
    if (repeat) addCells(record, 'repeat', repeat);
    return record;
  });
}

const isEmptyList = (value?: Json): value is [] => Array.isArray(value) && value.length === 0;

/** The list whose records each get a line. A batch keeps one line per row, unless it has no other data. */
function tableOf(data: JsonObject, hasRow: boolean): JsonObject[] | undefined {
  const values = Object.values(data);
  // A row that found no records keeps its line, and adds no column to those of the others.
  if (hasRow && values.length === 1 && isEmptyList(values[0])) return values[0];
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
  if (value === null || isEmptyList(value)) return '';
  return typeof value === 'string' || typeof value === 'number' ? value : JSON.stringify(value);
}

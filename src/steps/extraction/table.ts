import type { TableText } from '../../browser/page/reading/table.js';
import type { JsonObject } from '../../core/json.js';

/** One key for each column, none blank and no two alike. Stacked headers are joined: `Price Net`. */
function keysOf({ header, body }: TableText): string[] {
  const width = [...header, ...body].reduce((widest, row) => Math.max(widest, row.length), 0);
  const keys = new Set<string>();
  for (let column = 0; column < width; column++) {
    const name = [...new Set(header.map((row) => row[column]))].filter(Boolean).join(' ');
    const base = name || `column ${column + 1}`;
    let key = base;
    for (let copy = 2; keys.has(key); copy++) key = `${base} ${copy}`;
    keys.add(key);
  }
  return [...keys];
}

/** A record for each row. Blank rows are left out, and so is a column with neither a header nor any text. */
export function toRecords(table: TableText): JsonObject[] {
  const isUsed = (column: number) => [...table.header, ...table.body].some((row) => row[column]);
  const columns = keysOf(table).flatMap((key, column) => (isUsed(column) ? { key, column } : []));
  return table.body
    .filter((row) => row.some(Boolean))
    .map((row) => Object.fromEntries(columns.map(({ key, column }) => [key, row[column] ?? null])));
}

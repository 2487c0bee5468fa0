import { extname } from 'node:path';
import { columnKey, type RowFile, type Rows } from '../../core/batch.js';
import { messageOf, UsageError } from '../../core/errors.js';
import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import { jsonItems, jsonLineItems, yamlItems } from './structured.js';
import type { Item } from './table.js';
import { missingColumns, RowsError } from './table.js';
import { linesOf } from './text.js';

export interface Entry {
  row: JsonObject;
  /** What the row is known by, so that a new number format does not make it a new task. */
  stored: JsonObject;
  isHidden: boolean;
}

type Items = AsyncIterable<Item> | Iterable<Item>;

/** The names under which a row that is a plain value can be read. */
const PLAIN_NAMES = ['line', 'value'];

/** The rows that are to be run. */
export async function* readRows(rows: Rows): AsyncGenerator<JsonObject> {
  for await (const { row, isHidden } of readEntries(rows)) if (!isHidden) yield row;
}

/**
 * Gives rows one at a time, with each column that the spec uses under the spec's spelling. `results` are the
 * items for rows that come from another spec. Throws a UsageError for what is wrong, having no rows included.
 */
export async function* readEntries(rows: Rows, results: Items = []): AsyncGenerator<Entry> {
  const { source, at } = rows;
  if (source.kind === 'crawl')
    throw new UsageError([{ at, message: 'The pages of a crawl are known only as it runs.' }]);
  const name =
    source.kind === 'file'
      ? source.path
      : source.kind === 'list'
        ? '`rows`'
        : `\`${source.field}\` of ${source.spec}`;
  let [isEmpty, hasHidden] = [true, false];
  try {
    for await (const item of source.kind === 'result' ? results : await itemsOf(source, rows)) {
      if (item.value === '' || item.value === null) continue;
      const { place, stored, isHidden = false } = item;
      if (isHidden) hasHidden = true;
      else isEmpty = false;
      const row = rowOf(item, rows);
      yield { row, stored: stored ? rowOf({ place, value: stored }, rows) : row, isHidden };
    }
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const message =
      error instanceof RowsError ? error.message : `${name} cannot be read: ${messageOf(error)}.`;
    throw new UsageError([{ at, message }]);
  }
  const message = `${name} has ${hasHidden ? 'only hidden' : 'no'} rows, so there is nothing to run.`;
  if (isEmpty) throw new UsageError([{ at, message }]);
}

async function itemsOf(source: RowFile | { kind: 'list'; items: Json[] }, rows: Rows): Promise<Items> {
  if (source.kind === 'list')
    return source.items.map((value, index) => ({ place: `Row ${index + 1}`, value }));
  const ending = extname(source.file).toLowerCase();
  if (['.xlsx', '.xlsm'].includes(ending)) return (await import('./workbook.js')).workbookItems(source, rows);
  if (['.xls', '.ods', '.numbers'].includes(ending))
    throw new RowsError(`${ending} files cannot be read. Save ${source.path} as .xlsx or CSV.`);
  if (ending === '.json') return jsonItems(source);
  if (['.jsonl', '.ndjson'].includes(ending)) return jsonLineItems(source);
  if (['.yaml', '.yml'].includes(ending)) return yamlItems(source);
  // Excel saves tab-separated text as .txt, so the spec's columns tell which is meant.
  const isTable =
    ['.csv', '.tsv'].includes(ending) || rows.columns.some(({ name }) => !PLAIN_NAMES.includes(name));
  return isTable ? (await import('./delimited.js')).delimitedItems(source, rows) : lineItems(source);
}

async function* lineItems(source: RowFile): AsyncGenerator<Item> {
  for await (const { line, text } of linesOf(source)) yield { place: `${source.path}:${line}`, value: text };
}

function rowOf({ place, value }: Item, { columns }: Rows): JsonObject {
  const plainName = columns.find(({ name }) => PLAIN_NAMES.includes(name))?.name ?? 'line';
  const entries = Object.entries(isRecord(value) ? value : { [plainName]: value }).flatMap(
    ([written, cell]) => {
      const used = columns.filter(({ name }) => columnKey(name) === columnKey(written));
      return used.length > 0 ? used.map(({ name }) => [name, cell] as const) : [[written, cell] as const];
    },
  );
  const row = Object.fromEntries(entries);
  if (Object.keys(row).length < entries.length)
    throw new RowsError(`${place} has two keys that differ only in case or spacing. Rename one.`);
  const missing = columns.filter(({ name }) => !Object.hasOwn(row, name));
  if (missing.length > 0) throw missingColumns(missing, Object.keys(row), place);
  return row;
}

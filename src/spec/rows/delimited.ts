import { pipeline } from 'node:stream';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import type { RowFile, Rows } from '../../core/batch.js';
import { CSV_OPTIONS, DELIMITERS } from '../../core/files/cells.js';
import type { Item } from './table.js';
import { filled, findHeader, HEAD_LINES, type Header, RowsError, recordMaker } from './table.js';
import { textOf } from './text.js';

/** No text holds the first, so a file of one column keeps its commas. */
const CANDIDATES = ['\0', ...DELIMITERS];
const LONGEST_ROW = 4 * 1024 * 1024;

const OPTIONS: Options = { ...CSV_OPTIONS, max_record_size: LONGEST_ROW };

export async function* delimitedItems(source: RowFile, rows: Rows): AsyncGenerator<Item> {
  const layout = await layoutOf(source, rows);
  if (!layout) return;
  const { header, delimiter } = layout;
  const recordOf = recordMaker(header, rows, source.path);
  const width = header.cells.findLastIndex((cell) => cell !== '') + 1;
  const parser = parse({ ...OPTIONS, delimiter, from: header.index + 2, info: true });
  let line = header.index + 1;
  try {
    for await (const { record: cells, info } of pipeline(textOf(source), parser, () => {})) {
      line = info.lines;
      const place = `${source.path}:${line}`;
      if (filled(cells.slice(width)).length > 0) {
        throw new RowsError(
          `${place} has more values than the header has names. Put "quotes" around a value that holds the separator, or name the column.`,
        );
      }
      const value = recordOf(cells, place);
      if (value) yield { place, value };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // The library's message would quote a value, which may be a secret.
    const where = error.code === 'CSV_QUOTE_NOT_CLOSED' ? `after line ${line}` : `at line ${error.lines}`;
    const cause =
      error.code === 'CSV_MAX_RECORD_SIZE'
        ? 'a row over the limit of 4 MB, or an open quote,'
        : 'a stray quote';
    throw new RowsError(
      `${source.path} has ${cause} ${where}. Put "quotes" around the whole value, and double each one inside it.`,
    );
  }
}

/** The delimiter that gives the best header: with what the spec uses, then with the most names. */
async function layoutOf(
  source: RowFile,
  rows: Rows,
): Promise<{ delimiter: string; header: Header } | undefined> {
  let start = '';
  for await (start of textOf(source)) break;
  const layouts = CANDIDATES.flatMap((delimiter) => {
    const head = parseAll(start, { ...OPTIONS, delimiter, to: HEAD_LINES, skip_records_with_error: true });
    const header = findHeader(head, rows);
    return header ? { delimiter, header } : [];
  });
  return layouts.sort(
    ({ header: a }, { header: b }) =>
      a.missing.length - b.missing.length || filled(b.cells).length - filled(a.cells).length,
  )[0];
}

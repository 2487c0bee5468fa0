import { messageOf } from '../../core/errors.js';
import { CSV_OPTIONS, DELIMITERS } from '../../core/files/cells.js';
import type { JsonObject } from '../../core/json.js';

const HEAD_LINES = 20;

/** The widest of the first lines: a title or a date may stand above the header. */
function headerIndex(lines: string[][]): number {
  const head = lines.slice(0, HEAD_LINES).map((cells) => cells.filter(Boolean).length);
  return Math.max(
    0,
    head.findIndex((filled) => filled > Math.max(...head) / 2),
  );
}

/** Records keyed by the header. A column with no name, or a name used before, is told apart by its number. */
function recordsOf(lines: string[][]): JsonObject[] {
  const [header = [], ...body] = lines.slice(headerIndex(lines)).filter((cells) => cells.some(Boolean));
  const width = body.reduce(
    (most, cells) => Math.max(most, cells.findLastIndex(Boolean) + 1),
    header.findLastIndex(Boolean) + 1,
  );
  const keys = Array.from({ length: width }, (_, index) => {
    const name = header[index];
    return name && header.indexOf(name) === index ? name : `${name || 'column'} ${index + 1}`;
  });
  return body.map((cells) => Object.fromEntries(keys.map((key, index) => [key, cells[index] ?? null])));
}

export async function csvRows(whole: string): Promise<JsonObject[]> {
  const { parse } = await import('csv-parse/sync');
  const [hint = '', stated] = /^sep=(.)\r?\n/.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const options = { ...CSV_OPTIONS, skip_empty_lines: true };
  const widthWith = (delimiter: string) => {
    const head = parse(text, { ...options, delimiter, to: HEAD_LINES, skip_records_with_error: true });
    // Decimal commas split the body's lines, but never the header.
    const widths = head.map((cells) => cells.length);
    return widths.filter((width) => width > 1 && width === widths.at(-1)).length * 100 + (widths[0] ?? 0);
  };
  try {
    const delimiter = stated ?? DELIMITERS.toSorted((a, b) => widthWith(b) - widthWith(a))[0];
    return recordsOf(parse(text, { ...options, delimiter }));
  } catch (error) {
    throw new Error(`is not a well-formed table: ${messageOf(error)}`);
  }
}

/** The first sheet that shows, with its cells as text, as they would be in a CSV file. */
export async function sheetRows(content: Buffer): Promise<JsonObject[]> {
  const { readWorkbook } = await import('../../core/files/workbook.js');
  const sheets = await readWorkbook(content).catch((error) => {
    throw new Error(`is a workbook that cannot be read: ${messageOf(error)}`);
  });
  return recordsOf(sheets.find(({ isHidden }) => !isHidden)?.lines.map(({ shown }) => shown) ?? []);
}

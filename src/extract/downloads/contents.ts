// What a downloaded file says, and whether it is what its name claims.

import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path';
import type { Received } from '../../browser/tabs/downloads.js';
import { messageOf, TaskError } from '../../core/errors.js';
import { CSV_OPTIONS, DELIMITERS } from '../../core/files/cells.js';
import { markedEncoding } from '../../core/files/encoding.js';
import { pdfText } from '../../core/files/pdf.js';
import type { JsonObject } from '../../core/json.js';
import { clip, isBlank, quoted } from '../../core/text.js';
import { splitRegularCsv } from './regular-csv.js';

export interface Contents {
  text: string | null;
  rows: JsonObject[] | null;
}

const WEB_PAGE =
  /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*<(?:!doctype html|html|head|body|meta|title|script|form|div|h1|p|br)[\s>/]/is;
const MAY_BE_MARKUP = /^\.(x?html?|xml|svg|md|vue|txt)$/;
/** Many sites export a web page's table under these endings, and Office opens it. */
const OLD_OFFICE = /^\.(xls|doc)$/;
const SIGNATURES: [RegExp, string][] = [
  [/^\.(zip|xlsx|docx|pptx|od[st])$/, 'PK'],
  [/^\.png$/, '\x89PNG'],
  [/^\.jpe?g$/, '\xff\xd8'],
];
const MAX_TEXT_MB = 20;

/** Throws for a file that is empty, broken or not of its kind. */
export async function contentsOf(file: Received, encoding?: string): Promise<Contents> {
  try {
    return await read(file, encoding);
  } catch (error) {
    throw new TaskError('ACTION_FAILED', `The download ${quoted(file.name)} ${clip(messageOf(error), 300)}.`);
  }
}

async function read({ name, content }: Received, encoding?: string): Promise<Contents> {
  const extension = extname(name).toLowerCase();
  const head = content.toString('latin1', 0, 1024);
  if (extension === '.pdf' ? head.includes('%PDF-') : head.startsWith('%PDF-'))
    return { text: (await pdfText(content)) || null, rows: null };

  const isTable = extension === '.csv' || extension === '.tsv';
  const isLong = content.length > MAX_TEXT_MB * 2 ** 20;
  if (isLong && (isTable || extension === '.xlsx'))
    throw new Error(`is over the limit of ${MAX_TEXT_MB} MB for a table`);
  const text = isLong ? null : await decode(content, encoding);
  if (text !== null && isBlank(text.slice(0, 1024)) && isBlank(text)) throw new Error('is empty');
  refuseWebPage(text ?? head, extension);
  const signature =
    extension === '.pdf' ? '%PDF-' : SIGNATURES.find(([extensions]) => extensions.test(extension))?.[1];
  if (signature && !head.startsWith(signature))
    throw new Error(`is not a ${extension} file${text ? `: it says ${quoted(text, 80)}` : ''}`);
  if (signature === 'PK' && !content.subarray(-66_000).includes('PK\x05\x06'))
    throw new Error('is cut short');

  if (extension === '.xlsx') return { text: null, rows: await sheetRows(content) };
  if (!isTable) return { text, rows: null };
  if (text === null)
    throw new Error(
      `is not ${encoding ?? 'UTF-8'} text. Name its encoding, as in "encoding: gbk" or "encoding: windows-1252"`,
    );
  if (/^\s*\{\s*"/.test(text)) throw new Error(`is not a table: it says ${quoted(text, 80)}`);
  return { text, rows: await csvRows(text) };
}

function refuseWebPage(text: string, extension: string): void {
  if (!WEB_PAGE.test(text.slice(0, 4096))) return;
  const asksPassword = /<input[^>]{0,200}type=["']?password/i.test(text);
  const isExpected = MAY_BE_MARKUP.test(extension) || (OLD_OFFICE.test(extension) && /<table/i.test(text));
  if (isExpected && !asksPassword) return;
  const title = /<(?:title|h1)[^>]*>([^<]+)/i.exec(text)?.[1];
  throw new Error(
    `is a web page${title ? ` (${quoted(title, 60)})` : ''}, not the file. The site may have asked for a login, or shown an error`,
  );
}

/** Null for what is not text. An encoding is never guessed: short files get misread. */
async function decode(content: Buffer, encoding?: string): Promise<string | null> {
  const used = markedEncoding(content) ?? encoding ?? 'utf-8';
  // Node's own decoder keeps Latin-1 text in one byte a character, and so do the rows that are cut from it.
  if (used === 'utf-8')
    return isUtf8(content) && !content.includes(0) ? content.toString().replace(/^\ufeff/, '') : null;
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(used)) throw new Error(`cannot be read: there is no encoding "${encoding}"`);
  const text = iconv.decode(content, used);
  return text.includes('\ufffd') || text.includes('\0') ? null : text;
}

const HEAD_LINES = 20;
const HEAD_CHARACTERS = 2 ** 20;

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
  // Copies of one record share its layout, which is quicker to make and takes less memory.
  const blank: JsonObject = Object.fromEntries(keys.map((key) => [key, null]));
  return body.map((cells) => {
    const record = { ...blank };
    keys.forEach((key, index) => {
      record[key] = cells[index] ?? null;
    });
    return record;
  });
}

async function csvRows(whole: string): Promise<JsonObject[]> {
  const { parse } = await import('csv-parse/sync');
  const [hint = '', stated] = /^sep=(.)\r?\n/.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  // The parser tries each kind of line end at every byte.
  const record_delimiter = CSV_OPTIONS.record_delimiter.filter((end) => end === '\n' || text.includes(end));
  const options = { ...CSV_OPTIONS, record_delimiter, skip_empty_lines: true };
  const start = Buffer.from(text.slice(0, HEAD_CHARACTERS));
  const widthWith = (delimiter: string) => {
    const head = parse(start, { ...options, delimiter, to: HEAD_LINES, skip_records_with_error: true });
    // Decimal commas split the body's lines, but never the header.
    const widths = head.map((cells) => cells.length);
    return widths.filter((width) => width > 1 && width === widths.at(-1)).length * 100 + (widths[0] ?? 0);
  };
  try {
    const delimiter = stated ?? (DELIMITERS.toSorted((a, b) => widthWith(b) - widthWith(a))[0] as string);
    const regular = DELIMITERS.includes(delimiter) ? splitRegularCsv(text, delimiter) : undefined;
    return recordsOf(regular ?? parse(text, { ...options, delimiter }));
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

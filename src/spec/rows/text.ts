// A row file's bytes as text.

import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { text as joined } from 'node:stream/consumers';
import type { RowFile } from '../../core/batch.js';
import { markedEncoding } from '../../core/files/encoding.js';
import { statOf } from '../files.js';
import { code } from '../wording.js';
import { RowsError } from './table.js';

const LARGEST_WHOLE_FILE = 20 * 1024 * 1024;

/** Gives the text so far, and with no bytes the rest. Undefined where they are not in its encoding. */
type Decode = (bytes?: Buffer) => string | undefined;

export async function* textOf(source: RowFile): AsyncGenerator<string> {
  let decode: Decode | undefined;
  let isStart = true;
  const checked = (text: string | undefined) => {
    if (text === undefined || text.includes('\0')) throw notText(source, text !== undefined);
    if (isStart && text.trimStart().startsWith('```'))
      throw new RowsError(
        `${source.path} starts with a Markdown code fence. Remove it, and the one at the end.`,
      );
    isStart = false;
    return text;
  };
  for await (const bytes of createReadStream(source.file)) {
    const marked = markedEncoding(bytes);
    decode ??= marked || !source.encoding ? unicode(marked) : await named(source.encoding);
    yield checked(decode(bytes));
  }
  if (decode) yield checked(decode());
}

/** Lines that are not blank, with their numbers. */
export async function* linesOf(source: RowFile): AsyncGenerator<{ line: number; text: string }> {
  let line = 0;
  const input = Readable.from(textOf(source));
  for await (const text of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    line++;
    if (text.trim() !== '') yield { line, text: text.trim() };
  }
}

export function wholeText(source: RowFile): Promise<string> {
  refuseLarge(source);
  return joined(textOf(source));
}

/** For the formats that cannot be read a row at a time. */
export function refuseLarge({ file, path }: RowFile): void {
  if ((statOf(file)?.size ?? 0) <= LARGEST_WHOLE_FILE) return;
  throw new RowsError(`${path} is larger than the limit of 20 MB. Save it as CSV or JSONL, which have none.`);
}

function unicode(encoding = 'utf-8'): Decode {
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      return undefined;
    }
  };
}

async function named(encoding: string): Promise<Decode> {
  const { default: iconv } = await import('iconv-lite');
  const unknown = `${code(encoding)} is not an encoding. Write one such as gbk, shift_jis or windows-1252.`;
  if (!iconv.encodingExists(encoding)) throw new RowsError(unknown);
  const decoder = iconv.getDecoder(encoding);
  return (bytes) => {
    const text = bytes ? decoder.write(bytes) : (decoder.end() ?? '');
    return text.includes('\ufffd') ? undefined : text;
  };
}

function notText({ path, encoding }: RowFile, hasNul: boolean): RowsError {
  return new RowsError(
    `${path} is not ${encoding ?? 'UTF-8'} text${hasNul ? ': it holds NUL characters' : ''}. Save it as UTF-8, or name its encoding: ` +
      '`rows: { file: …, encoding: gbk }`, or `--encoding gbk` beside --rows. Excel uses windows-1252 in the West.',
  );
}

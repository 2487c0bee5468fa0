// JSON, JSONL and YAML rows. Every scalar stays the text that was typed, as it does in a CSV file.

import { parseDocument } from 'yaml';
import type { RowFile } from '../../core/batch.js';
import { isRecord, type Json } from '../../core/json.js';
import { findSpacingTypo } from '../yaml/common-mistakes.js';
import type { Item } from './table.js';
import { RowsError } from './table.js';
import { linesOf, wholeText } from './text.js';

const JSON_SCALAR = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|true|false|null/g;

export async function* jsonItems(source: RowFile): AsyncGenerator<Item> {
  const text = await wholeText(source);
  if (text.trim() !== '')
    yield* itemsIn(
      parseJson(text, source.path, 'With a record on each line, name the file .jsonl.'),
      source.path,
    );
}

export async function* jsonLineItems(source: RowFile): AsyncGenerator<Item> {
  for await (const { line, text } of linesOf(source)) {
    const place = `${source.path}:${line}`;
    yield { place, value: parseJson(text, place, 'For one list over many lines, name the file .json.') };
  }
}

export async function* yamlItems(source: RowFile): AsyncGenerator<Item> {
  const text = (await wholeText(source)).replace(/\r\n?/g, '\n');
  const document = parseDocument(text, { schema: 'failsafe', merge: true, logLevel: 'silent' });
  const [error] = document.errors;
  if (error) {
    const line = error.linePos?.[0].line ?? 1;
    const cause =
      findSpacingTypo(text.split('\n')[line - 1] ?? '') ?? `${error.message.split(/ at line \d|\n/)[0]}.`;
    throw new RowsError(`${source.path}:${line} is not valid YAML: ${cause}`);
  }
  const whole = document.toJS();
  if (whole) yield* itemsIn(whole, source.path);
}

function parseJson(text: string, place: string, otherForm: string): Json {
  try {
    JSON.parse(text);
  } catch (error) {
    // The parser's message may quote a secret, so only its position is used.
    const offset = /position (\d+)/.exec(String(error))?.[1];
    const line = offset && text.includes('\n') ? `:${text.slice(0, Number(offset)).split('\n').length}` : '';
    throw new RowsError(
      `${place}${line} is not valid JSON. Look for a comment, a single quote, an extra comma, NaN or Infinity. ${otherForm}`,
    );
  }
  // As numbers, 1.10 would lose its zero and a long id its last digits.
  const quote = (scalar: string) =>
    scalar.startsWith('"') ? scalar : `"${scalar === 'null' ? '' : scalar}"`;
  return JSON.parse(text.replace(JSON_SCALAR, quote));
}

/** A list, or the one list that a mapping holds. */
function itemsIn(whole: Json, path: string): Item[] {
  const [list, another] = (isRecord(whole) ? Object.values(whole) : [whole]).filter(Array.isArray);
  if (!list || another) throw new RowsError(`${path} should hold one list, with an item for each row.`);
  return list.map((value, index) => ({ place: `Item ${index + 1} of ${path}`, value }));
}

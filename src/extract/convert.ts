// From the raw text that the page gave to the values that the spec asked for.

import { TaskError } from '../core/errors.js';
import type { Field, ListField, ValueField } from '../core/field.js';
import type { Json, JsonObject } from '../core/json.js';
import { describeTarget } from '../core/target.js';
import { isBlank, withoutInvisible } from '../core/text.js';
import { readDate } from '../core/values/date.js';
import { readNumber } from '../core/values/number.js';
import { execPattern } from '../core/values/pattern.js';
import type { RawMatches, RawRecord, RawValue } from '../injected/reading/read.js';
import type { TableText } from '../injected/reading/table.js';
import { fallbackNote } from '../locate/find-element.js';
import { toMarkdown } from './markdown.js';

export interface Conversion {
  /** Names the value in messages: `items[2].price`. */
  path: string;
  page: { url: string; title: string };
  fallbacks: Set<string>;
  keepSecret(value: string): void;
}

export function convertValue(raw: RawValue, field: ValueField, conversion: Conversion): Json {
  if (raw.isPassword && raw.text && (field.attr ?? 'value') === 'value') conversion.keepSecret(raw.text);
  try {
    return convert(raw, field);
  } catch (error) {
    if (!(error instanceof TaskError)) throw error;
    throw new TaskError(error.code, `${conversion.path}: ${error.message}`, { at: field.at });
  }
}

function convert(
  { text: whole, table, language, isMachineFormat, isField }: RawValue,
  field: ValueField,
): Json {
  const { as = 'text', pattern, format } = field;
  if (as === 'table') {
    if (!table) throw new TaskError('BAD_VALUE', 'The target is not a table, and does not hold exactly one.');
    if (table.columnsInAll) {
      throw new TaskError(
        'LIST_INCOMPLETE',
        `The grid draws only the columns in sight, of ${table.columnsInAll}. Widen "browser.viewport" until it shows them all.`,
      );
    }
    return toRecords(table);
  }
  if (whole === null) return null;
  const isVerbatim = isField || as === 'html' || field.attr !== undefined;
  const shown = isVerbatim ? whole : withoutInvisible(whole);
  const written = as === 'markdown' ? toMarkdown(shown) : shown;
  const match = pattern === undefined ? undefined : execPattern(pattern, written);
  const text = match === undefined ? written : (match?.[match.length > 1 ? 1 : 0] ?? null);
  if (text === null || (as !== 'number' && as !== 'date')) return text;
  if (isBlank(text)) return null;
  const locale = field.locale ?? (isMachineFormat ? 'en-US' : language || undefined);
  // "Sold out" in a price's place is a missing value, which only `optional` allows.
  if (field.optional && !/\p{N}/u.test(text)) return null;
  return as === 'number' ? readNumber(text, locale) : readDate(text, { locale, format });
}

export function convertRecord(raw: RawRecord, { fields }: ListField, conversion: Conversion): JsonObject {
  const entries = Object.entries(fields).map(([name, field]) => {
    const inner = { ...conversion, path: `${conversion.path}.${name}` };
    return [name, convertMatches(raw[name] ?? { winner: 0, items: [] }, field, inner)];
  });
  return Object.fromEntries(entries);
}

function convertMatches({ winner, items }: RawMatches, field: Field, conversion: Conversion): Json {
  if ('page' in field) return conversion.page[field.page];
  const target = ('each' in field ? field.each : field.from) ?? [];
  const note = fallbackNote(target, { winner, fellBack: winner > 0 });
  if (note) conversion.fallbacks.add(`${conversion.path.replace(/\[\d+\]/g, '[*]')}: ${note}`);

  const max = Number(field.max ?? Infinity);
  if ('each' in field) {
    const kept = (items as RawRecord[]).slice(0, max);
    return kept.map((item, index) =>
      convertRecord(item, field, { ...conversion, path: `${conversion.path}[${index}]` }),
    );
  }
  const read = (items as RawValue[]).map((item) => convertValue(item, field, conversion));
  if (field.all) return read.slice(0, max);
  const values = read.map((value) => (Array.isArray(value) ? value.slice(0, max) : value));
  // A card often links to one place twice, from its image and from its title.
  const distinct = new Set(
    values.filter((value) => value !== null && value !== '').map((value) => JSON.stringify(value)),
  );
  if (distinct.size <= 1) return values.find((value) => value !== null && value !== '') ?? values[0] ?? null;
  throw new TaskError(
    'TARGET_AMBIGUOUS',
    `${conversion.path}: ${describeTarget(target)} has ${values.length} different matches in this item. Narrow it, or add "nth" or "all: true".`,
    { at: field.at },
  );
}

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

// Checks that what the model read is on the page, and converts it.
import { isDeepStrictEqual } from 'node:util';
import { TaskError } from '../../core/errors.js';
import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import { collapseSpaces, hasWords, isBlank, quoted } from '../../core/text.js';
import { readDate } from '../../core/values/date.js';
import { readNumber } from '../../core/values/number.js';

export interface Source {
  text: string;
  links: Set<string>;
  locale?: string;
  format?: string;
}

const refusal = (message: string) => new TaskError('BAD_VALUE', message);

/** Null for a value, or a record, with nothing in it. */
export function ground(value: Json | undefined, schema: Json | undefined, source: Source): Json {
  const { properties, items, type, format } = isRecord(schema) ? schema : ({} as JsonObject);
  if (value === null || value === undefined) return items ? [] : null;
  if (items && Array.isArray(value))
    return value.map((item) => ground(item, items, source)).filter((item) => item !== null);
  if (isRecord(properties) && isRecord(value)) {
    const entries = Object.entries(properties).map(
      ([key, inner]) => [key, ground(value[key], inner, source)] as const,
    );
    return entries.every(([, each]) => isNothing(each)) ? null : Object.fromEntries(entries);
  }
  if (items || properties || typeof value === 'object')
    throw new TaskError(
      'MODEL_ERROR',
      `The model did not keep to the form asked for: ${quoted(JSON.stringify(value))}`,
    );

  const text = collapseSpaces(String(value).replace(/^<(https?:.*)>$/, '$1'));
  if (isBlank(text)) return null;
  if (typeof value === 'number' && isNumeric(type)) return numberOnPage(value, source);
  const isAddress = /^(https?:\/\/|mailto:)\S+$/.test(text) || /^ur[il]/.test(String(format));
  const isThere = isAddress ? source.links.has(text) : hasWords(source.text, text);
  if (!isThere)
    throw refusal(`The model gave ${quoted(text)}, which is not ${isAddress ? 'a link ' : ''}on the page.`);
  if (isNumeric(type)) return numberOnPage(readNumber(text, source.locale), source);
  return format === 'date' ? readDate(text, source) : text;
}

export const isNothing = (value: Json) => value === null || (Array.isArray(value) && value.length === 0);

const isNumeric = (type: Json | undefined) =>
  [type].flat().some((each) => each === 'number' || each === 'integer');

/** The sign must match too: 20 is not on a page that says -$20. */
function numberOnPage(number: number, { text, locale }: Source): number {
  const pattern =
    /\(\p{Sc}\d[\d.,]*\)|(?:(?<![\p{L}\d])[-−]\p{Sc}?)?\d+(?:[.,'’]\d+|[ \u00a0\u202f]\d{3}(?!\d))*/gu;
  const readsAsIt = (written: string) => {
    try {
      return readNumber(written, locale) === number;
    } catch {
      return false;
    }
  };
  const written = text.normalize('NFKC').match(pattern) ?? [];
  if (written.some((each) => [each, ...each.split(' ')].some(readsAsIt))) return number;
  throw refusal(`The model gave ${number}, which is not a number on the page.`);
}

/** Joins the answers for two neighbouring parts of a page, which overlap. */
export function joinParts(first: Json, second: Json): Json {
  if (first === null || second === null) return first ?? second;
  if (Array.isArray(first) && Array.isArray(second)) {
    // A record that is cut at the boundary is complete in one of the two parts.
    const fits = (a: Json, b: Json): boolean =>
      isRecord(a) && isRecord(b)
        ? Object.keys(a).some((key) => a[key] !== null && b[key] !== null) &&
          Object.keys(a).every(
            (key) => a[key] === null || b[key] === null || isDeepStrictEqual(a[key], b[key]),
          )
        : isDeepStrictEqual(a, b);
    let shared = Math.min(first.length, second.length);
    while (shared > 0 && !first.slice(-shared).every((item, index) => fits(item, second[index] ?? null)))
      shared--;
    const seam = second
      .slice(0, shared)
      .map((item, index) => joinParts(first.at(index - shared) ?? null, item));
    return [...first.slice(0, first.length - shared), ...seam, ...second.slice(shared)];
  }
  if (isRecord(first) && isRecord(second))
    return Object.fromEntries(
      Object.entries(first).map(([key, each]) => [key, joinParts(each, second[key] ?? null)]),
    );
  if (first === second) return first;
  throw refusal(
    `Parts of the page give both ${quoted(String(first))} and ${quoted(String(second))}. Narrow it with "from".`,
  );
}

// How matchers see and describe extracted values.
import { isRecord, type Json } from '../core/json.js';
import { clip, collapseSpaces, counted, isBlank, quoted, withoutIgnorable } from '../core/text.js';
import { lookUp } from '../core/values/path.js';
import { readableText } from './matchers/readable-text.js';

// Making it takes milliseconds, which most runs need not spend.
let segmenter: Intl.Segmenter | undefined;
const graphemes = () => (segmenter ??= new Intl.Segmenter());
const CHUNK = 500;

export function isEmpty(value: Json | undefined): boolean {
  if (value === undefined || value === null) return true;
  if (typeof value === 'string') return isBlank(value);
  return typeof value === 'object' && Object.values(value).every(isEmpty);
}

/** What a page shows where its script had no value to put. */
const UNFILLED = /^(?:undefined|\P{L}{0,3}NaN\P{L}{0,3}|Invalid Date|\[object Object\]|\{\{[^{}]*\}\})$/u;

export function isFilled(value: Json | undefined): boolean {
  if (typeof value === 'string') return !isBlank(value) && !UNFILLED.test(value.trim());
  if (value === undefined || value === null) return false;
  return typeof value !== 'object' || Object.values(value).some(isFilled);
}

export function isIsoDate(value: Json | undefined): value is string {
  return typeof value === 'string' && /^\d{4}-\d\d-\d\d$/.test(value);
}

/** A number as a spec writes one: plain digits, with a point for decimals. */
export function writtenNumber(text: Json): number | undefined {
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(String(text).trim()) ? Number(text) : undefined;
}

/** Characters as people count them: an emoji or an accented letter is one, and so is a run of spaces. Markdown's syntax is none. */
export function lengthOf(text: string): number {
  const whole = collapseSpaces(readableText(text));
  let [count, carried] = [0, ''];
  // The segmenter is quadratic, so it gets a little at a time. The last piece may go on in the next.
  for (let from = 0; from < whole.length; from += CHUNK) {
    const pieces = [...graphemes().segment(carried + whole.slice(from, from + CHUNK))].map(
      ({ segment }) => segment,
    );
    carried = pieces.splice(-2).join('');
    count += pieces.length;
  }
  return count + [...graphemes().segment(carried)].length;
}

/** `wanted` comes from a spec, where scalars are text: it is read as whatever `actual` is. */
export function isEqual(actual: Json | undefined, wanted: Json | undefined, partial = false): boolean {
  if (actual === undefined || wanted === undefined) return false;
  if (actual === null || wanted === null) return actual === wanted;
  if (Array.isArray(actual) && Array.isArray(wanted)) {
    return actual.length === wanted.length && actual.every((item, index) => isEqual(item, wanted[index]));
  }
  if (isRecord(actual) && isRecord(wanted)) {
    const keys = Object.keys(partial ? wanted : { ...actual, ...wanted });
    return keys.every((key) => isEqual(actual[key], wanted[key]));
  }
  if (typeof actual === 'object' || typeof wanted === 'object') return false;
  if (typeof actual === 'number') return actual === writtenNumber(wanted);
  return comparable(String(actual)) === comparable(String(wanted));
}

export function comparable(text: string): string {
  return collapseSpaces(withoutIgnorable(text).normalize());
}

/** A record's field, by its own name (a table's header may hold a dot) or else by path. */
export function fieldOf(record: Json, name: string): Json | undefined {
  return isRecord(record) && Object.hasOwn(record, name) ? record[name] : lookUp(record, name)[0]?.value;
}

/** More items than these do not fit in a message. */
const onlyStart = (_key: string, value: Json) => (Array.isArray(value) ? value.slice(0, 200) : value);

export function show(value: Json | undefined): string {
  if (value === undefined || value === null) return 'nothing';
  return typeof value === 'string' ? quoted(value) : clip(JSON.stringify(value, onlyStart));
}

export function kindOf(value: Json): string {
  if (Array.isArray(value)) return `a list of ${counted(value.length, 'item')}`;
  if (isRecord(value)) return 'a record';
  return `${typeof value === 'string' ? 'the text' : typeof value === 'number' ? 'the number' : 'the value'} ${show(value)}`;
}

// What a text says besides its value: "Cancelled 4 May" is not the day of delivery, and "20% off" is no price.
import type { JsonObject } from '../../core/json.js';
import { dateReadings } from '../../core/values/date.js';
import type { Source } from './grounding.js';

export type Wording = [slot: string, words: string];
type Hints = Pick<Source, 'locale' | 'format'>;

const TIME = /T?\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?/gi;

const weekdayFormats = new Map<string, Intl.DateTimeFormat[]>();

function weekdaysOf(date: string, locale = 'en'): string[] {
  const formats =
    weekdayFormats.get(locale) ??
    [locale, 'en'].flatMap((each) =>
      (['long', 'short'] as const).map(
        (weekday) => new Intl.DateTimeFormat(each, { weekday, timeZone: 'UTC' }),
      ),
    );
  weekdayFormats.set(locale, formats);
  return formats.map((format) => format.format(new Date(date)).toLowerCase().replace(/\.$/, ''));
}

/** The date is the fewest words that still read as it, in whatever language. Its weekday and time belong to it. */
function aroundDate(text: string, hints: Hints): Wording[] {
  const dateIn = (words: string[]) => dateReadings(words.join(''), hints)[0]?.[0];
  const words = text.replace(TIME, ' ').match(/[\p{L}\p{M}]+|\p{N}+|./gu) ?? [];
  const date = dateIn(words);
  if (!date) return [['around', text]];
  let [start, end] = [0, words.length];
  while (dateIn(words.slice(start + 1)) === date) start++;
  while (dateIn(words.slice(start, end - 1)) === date) end--;
  const weekdays = weekdaysOf(date, hints.locale);
  const said = (part: string[]) =>
    part
      .filter((word) => /\p{L}/u.test(word))
      .join(' ')
      .toLowerCase()
      .replace(
        new RegExp(`(?<!\\S)(?:${weekdays.join('|').replace(/[^\p{L}\p{M}|]/gu, ' ')})(?!\\S)`, 'u'),
        '',
      );
  return [
    ['before date', said(words.slice(0, start))],
    ['after date', said(words.slice(end))],
  ];
}

/** `value` is the part of the text that a pattern cuts out, if there is one. */
export function wordsAround(
  text: string,
  value: string | undefined,
  { type, format }: JsonObject,
  hints: Hints,
): Wording[] {
  const before: Wording[] = value ? [['before', text.slice(0, text.indexOf(value))]] : [];
  if (format === 'date') return [...before, ...aroundDate(value ?? text, hints)];
  return /number|integer/.test(String(type)) ? [...before, ['around', value ?? text]] : before;
}

import { TaskError } from '../errors.js';
import { escapeRegex, quoted } from '../text.js';
import { pageVocabulary } from '../words/index.js';

type Order = 'dmy' | 'mdy' | 'ymd';

interface DateHints {
  locale?: string;
  /** Such as `DD/MM/YYYY`. Only the order of day, month and year matters. */
  format?: string;
}

const NUMERIC = /(?<![\d:])(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})(?![\d:])/g;
const COMPACT = /(?<!\d)(\d{4})(\d{2})(\d{2})(?!\d)/g;

export function orderOfFormat(format: string): Order | undefined {
  const letters = [...new Set(format.toLowerCase().match(/[dmy]/g))].join('');
  return (['dmy', 'mdy', 'ymd'] as const).find((order) => order === letters);
}

function orderOfLocale(locale: string): Order | undefined {
  // English is written both ways round, so it takes a region to decide.
  if (locale === 'en') return undefined;
  const parts = new Intl.DateTimeFormat(locale).formatToParts(0);
  return orderOfFormat(parts.map(({ type }) => type[0]).join(''));
}

function isoDate(year = '', month = '', day = ''): string[] {
  const century = year.length > 2 ? '' : Number(year) < 69 ? '20' : '19';
  const iso = `${century}${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const time = Date.parse(iso);
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(iso) ? [iso] : [];
}

const monthsByLocale = new Map<string, Map<string, string>>();

function monthNumbers(locale: string): Map<string, string> {
  const known = monthsByLocale.get(locale);
  if (known) return known;
  const numbers = new Map([['sept', '9']]);
  monthsByLocale.set(locale, numbers);
  for (const language of ['en', locale]) {
    for (const month of ['long', 'short'] as const) {
      // With a day beside it, a month takes the form that it has in a date.
      const format = new Intl.DateTimeFormat(language, { month, day: 'numeric', timeZone: 'UTC' });
      for (let index = 0; index < 12; index++) {
        const name = format.formatToParts(Date.UTC(2001, index)).find(({ type }) => type === 'month')?.value;
        if (name && !/\d/.test(name)) numbers.set(name.toLowerCase().replace('.', ''), String(index + 1));
      }
    }
  }
  return numbers;
}

function yearFirstPattern(): RegExp {
  const gap = (unit: 'yearSuffix' | 'monthSuffix') => ` ?(?:[-/.]|${pageVocabulary.pattern(unit)}) ?`;
  return new RegExp(
    String.raw`(?<!\d)(\d{4})${gap('yearSuffix')}(\d{1,2})${gap('monthSuffix')}(\d{1,2})(?!\d)`,
    'g',
  );
}

function namedMonthDates(text: string, locale = 'en'): string[][] {
  // Asking the system for the names of months is slow.
  if (!/\d{4}/.test(text) || !/\p{L}/u.test(text)) return [];
  const months = monthNumbers(locale);
  const month = String.raw`(?<!\p{L})(${[...months.keys()].map(escapeRegex).join('|')})(?!\p{L})`;
  const day = String.raw`(?<![\d:])(\d{1,2})${pageVocabulary.pattern('daySuffix')}?`;
  const gap = `[ .,/-]*(?:${pageVocabulary.pattern('dateJoiner')} )?`;
  const find = (...parts: string[]) => [...text.matchAll(new RegExp(`${parts.join(gap)}(?!\\d)`, 'gu'))];
  return [
    ...find(day, month, '(\\d{4})').map(([, d, m = '', y]) => isoDate(y, months.get(m), d)),
    ...find(month, day, '(?<!\\d)(\\d{4})').map(([, m = '', d, y]) => isoDate(y, months.get(m), d)),
  ];
}

function numericReadings([, a, b, c = '']: RegExpMatchArray, { locale, format }: DateHints): string[] {
  const readings = {
    dmy: isoDate(c, b, a),
    mdy: isoDate(c, a, b),
    ymd: c.length === 2 ? isoDate(a, b, c) : [],
  };
  const stated = format && orderOfFormat(format);
  if (stated) return readings[stated];
  const usual = locale && orderOfLocale(locale);
  if (usual && readings[usual].length > 0) return readings[usual];
  return [...new Set([...readings.mdy, ...readings.dmy])];
}

/** For each date in the text, the ISO dates that it could mean. */
export function dateReadings(written: string, hints: DateHints = {}): string[][] {
  const text = written.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
  const yearFirst = hints.format?.toUpperCase() === 'YYYYMMDD' ? COMPACT : yearFirstPattern();
  return [
    ...[...text.matchAll(yearFirst)].map(([, year, month, day]) => isoDate(year, month, day)),
    ...[...text.replace(yearFirst, '').matchAll(NUMERIC)].map((match) => numericReadings(match, hints)),
    ...namedMonthDates(text, hints.locale),
  ];
}

/** The one date in the text, as `YYYY-MM-DD`. */
export function readDate(written: string, hints: DateHints = {}): string {
  const refuse = (why: string) => new TaskError('BAD_VALUE', `${quoted(written, 80)} ${why}`);
  const [readings, ...others] = dateReadings(written, hints);
  if (!readings) throw refuse('holds no date with a day, a month and a year.');
  if (others.length > 0) throw refuse('holds more than one date. Pick one with "pattern".');
  const [date, alternative] = readings;
  if (!date) throw refuse('is not a date in the calendar.');
  if (alternative)
    throw refuse(
      `could be ${date} or ${alternative}. Add "format", such as DD/MM/YYYY, or "locale", such as en-GB.`,
    );
  return date;
}

import { TaskError } from '../errors.js';
import { escapeRegex, quoted, withoutInvisible } from '../text.js';
import { pageVocabulary } from '../words/index.js';
import { calendarsOf, fromCalendar, GREGORIAN, monthsOf, namesCalendar, withoutEra } from './calendars.js';
import { SMALL_DIGIT, toLatinDigits } from './digits.js';

type Order = 'dmy' | 'mdy' | 'ymd';

interface DateHints {
  locale?: string;
  /** Such as `DD/MM/YYYY`. Only the order of day, month and year matters. */
  format?: string;
}

const NUMERIC = /(?<![\d:])(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})(?![\d:])/g;
const COMPACT = /(?<!\d)(\d{4})(\d{2})(\d{2})(?!\d)/g;
const FOOTNOTE = new RegExp(`${SMALL_DIGIT}+`, 'g');
/** The years that the Persian, Islamic, Buddhist and Hebrew calendars are in. */
const FOREIGN_YEAR = /^(1[34]|2[4-6]|5[6-8])/;

export function orderOfFormat(format: string): Order | undefined {
  const letters = [...new Set(format.toLowerCase().match(/[dmy]/g))].join('');
  return (['dmy', 'mdy', 'ymd'] as const).find((order) => order === letters);
}

function orderOfLocale(locale: string): Order | undefined {
  // English is written both ways round, so it takes a region to decide.
  if (/^en(-u-|$)/.test(locale)) return undefined;
  const parts = new Intl.DateTimeFormat(locale).formatToParts(0);
  return orderOfFormat(parts.map(({ type }) => type[0]).join(''));
}

function isoDate(year = '', month = '', day = ''): string[] {
  const century = year.length > 2 ? '' : Number(year) < 69 ? '20' : '19';
  const iso = `${century}${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const time = Date.parse(iso);
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(iso) ? [iso] : [];
}

/** The year tells the calendar: 2568 on a Thai page is Buddhist, and 2025 is not. Two digits do not tell. */
function datesIn(calendars: string[], year = '', month = '', day = ''): string[] {
  const readings = calendars.map((calendar) =>
    calendar === GREGORIAN ? isoDate(year, month, day) : fromCalendar(calendar, year, month, day),
  );
  return year.length > 2 ? (readings.find(Boolean) ?? []) : readings.flatMap((dates) => dates ?? []);
}

const calendarsIn = ({ locale }: DateHints) => (locale ? calendarsOf(locale) : [GREGORIAN]);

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
  const months = monthsOf(locale);
  const month = String.raw`(?<!\p{L})(${[...months.keys()].map(escapeRegex).join('|')})(?!\p{L})`;
  const day = String.raw`(?<![\d:])(\d{1,2})${pageVocabulary.pattern('daySuffix')}?`;
  const gap = `[ .,/-]*(?:${pageVocabulary.pattern('dateJoiner')} )?`;
  const find = (...parts: string[]) => [...text.matchAll(new RegExp(`${parts.join(gap)}(?!\\d)`, 'gu'))];
  const datesOf = (y?: string, name = '', d?: string) =>
    datesIn(months.get(name)?.calendars ?? [], y, months.get(name)?.number, d);
  // Thai writes its era before the year, as two letters with dots.
  const year = String.raw`(?:\p{sc=Thai}\.\p{sc=Thai}\. ?)?(\d{4})`;
  return [
    ...find(day, month, year).map(([, d, m, y]) => datesOf(y, m, d)),
    ...find(month, day, '(?<!\\d)(\\d{4})').map(([, m, d, y]) => datesOf(y, m, d)),
  ];
}

function numericReadings([, a, b, c = '']: RegExpMatchArray, hints: DateHints): string[] {
  const [{ locale, format }, calendars] = [hints, calendarsIn(hints)];
  const readings = {
    dmy: datesIn(calendars, c, b, a),
    mdy: datesIn(calendars, c, a, b),
    ymd: c.length === 2 ? datesIn(calendars, a, b, c) : [],
  };
  const stated = format && orderOfFormat(format);
  if (stated) return readings[stated];
  const usual = locale && orderOfLocale(locale);
  if (usual && readings[usual].length > 0) return readings[usual];
  return [...new Set([...readings.mdy, ...readings.dmy])];
}

/** For each date in the text, the ISO dates that it could mean. */
export function dateReadings(written: string, hints: DateHints = {}): string[][] {
  const even = toLatinDigits(withoutInvisible(written).replace(FOOTNOTE, ' ').normalize('NFKC'));
  const text = withoutEra(even.toLowerCase().replace(/\s+/g, ' '), hints.locale);
  const yearFirst = hints.format?.toUpperCase() === 'YYYYMMDD' ? COMPACT : yearFirstPattern();
  return [
    ...[...text.matchAll(yearFirst)].map(([, year, month, day]) =>
      datesIn(calendarsIn(hints), year, month, day),
    ),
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
  // A month's name shows that a date of the Middle Ages is one.
  const isOld = date < '1500' && namedMonthDates(written.toLowerCase(), hints.locale).length > 0;
  if (FOREIGN_YEAR.test(date) && !isOld && !namesCalendar(hints.locale)) {
    throw refuse(
      'seems to be in another calendar. Name it in "locale", such as th, fa, ar-u-ca-islamic-umalqura or en-u-ca-gregory.',
    );
  }
  if (alternative && calendarsIn(hints).length > 1) {
    throw refuse(
      `could be ${date} or ${alternative}. Name the calendar in "locale", such as th-u-ca-buddhist or th-u-ca-gregory.`,
    );
  }
  if (alternative)
    throw refuse(
      `could be ${date} or ${alternative}. Add "format", such as DD/MM/YYYY, or "locale", such as en-GB.`,
    );
  return date;
}

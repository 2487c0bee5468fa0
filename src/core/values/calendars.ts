// Dates in other calendars. `Intl` only writes them, so a date is found among those that it writes.
import { DAY_MS } from './duration.js';

export const GREGORIAN = 'gregory';

/** A year that would fall outside these is taken to be of the Gregorian calendar. */
const [FIRST_DAY, LAST_DAY] = [Date.UTC(1800, 0) / DAY_MS, Date.UTC(2200, 0) / DAY_MS];
const SAMPLE_DAY = Date.UTC(2025, 0) / DAY_MS;

function cached<T>(make: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as T;
  };
}

export const namesCalendar = (locale = '') => /-u-(?:.+-)?ca-/.test(locale);

/** The calendars that a date in this language may be in, its own first. `th-u-ca-buddhist` names just one. */
export const calendarsOf = cached((locale): string[] => {
  const { calendar } = new Intl.DateTimeFormat(locale).resolvedOptions();
  // These differ only in how they count years, which `withoutEra` reads.
  if (/^(gregory|iso8601|japanese|roc)$/.test(calendar)) return [GREGORIAN];
  if (namesCalendar(locale)) return [calendar];
  // The Islamic calendars differ by a day or two, so one has to be named.
  return calendar.startsWith('islamic') ? [GREGORIAN] : [calendar, GREGORIAN];
});

const formatOf = (locale: string, calendar: string, options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat(locale, { calendar, numberingSystem: 'latn', timeZone: 'UTC', ...options });

function partsOf(format: Intl.DateTimeFormat, day: number): Partial<Record<string, string>> {
  return Object.fromEntries(format.formatToParts(day * DAY_MS).map(({ type, value }) => [type, value]));
}

const figuresIn = cached((calendar) =>
  formatOf('en', calendar, { year: 'numeric', month: 'numeric', day: 'numeric' }),
);

const yearAt = (calendar: string, day: number) => Number(partsOf(figuresIn(calendar), day).year);

/** The ISO date of each `month/day` in one year of a calendar. */
const daysOf = cached((key) => {
  const [calendar = '', written] = key.split(' ');
  const year = Number(written);
  let [day, end] = [FIRST_DAY, LAST_DAY];
  while (day < end) {
    const middle = Math.floor((day + end) / 2);
    if (yearAt(calendar, middle) < year) day = middle + 1;
    else end = middle;
  }
  const days = new Map<string, string>();
  for (; ; day++) {
    const parts = partsOf(figuresIn(calendar), day);
    if (Number(parts.year) !== year) return days;
    days.set(`${parts.month}/${parts.day}`, new Date(day * DAY_MS).toISOString().slice(0, 10));
  }
});

/** Undefined when the year is not of this calendar, and empty when it has no such day. */
export function fromCalendar(
  calendar: string,
  year: string,
  month: string,
  day: string,
): string[] | undefined {
  const now = yearAt(calendar, SAMPLE_DAY);
  const full = Number(year) + (year.length > 2 ? 0 : 100 * Math.round((now - Number(year)) / 100));
  const days = daysOf(`${calendar} ${full}`);
  const date = days.get(`${Number(month) || month}/${Number(day)}`);
  return days.size === 0 ? undefined : date ? [date] : [];
}

export interface Month {
  number: string;
  calendars: string[];
}

/** The months by their names, in English and in this language. */
export const monthsOf = cached((locale) => {
  const months = new Map<string, Month>([['sept', { number: '9', calendars: [GREGORIAN] }]]);
  for (const calendar of new Set([...calendarsOf(locale), GREGORIAN])) {
    const days = Array.from({ length: 15 }, (_, index) => SAMPLE_DAY + 26 * index);
    const numbers = days.map((day) => partsOf(figuresIn(calendar), day).month ?? '');
    for (const language of new Set(['en', locale])) {
      for (const month of ['long', 'short'] as const) {
        // With a day beside it, a month takes the form that it has in a date.
        const format = formatOf(language, calendar, { month, day: 'numeric' });
        for (const [index, day] of days.entries()) {
          const name = partsOf(format, day).month?.normalize('NFKC').toLowerCase().replace(/\.$/, '');
          if (!name || /\d/.test(name)) continue;
          const calendars = [...new Set([...(months.get(name)?.calendars ?? []), calendar])];
          months.set(name, { number: numbers[index] ?? '', calendars });
        }
      }
    }
  }
  return months;
});

/** What to add to a year of each era of Japan and Taiwan, by the era's name. */
const erasOf = cached((width) => {
  const era = width as 'long' | 'narrow';
  const samples = [
    ...[1900, 1920, 1950, 2000, 2020].map((year) => ['ja', 'japanese', year] as const),
    ...['zh-TW', 'zh'].map((locale) => [locale, 'roc', 2020] as const),
  ];
  return samples.map(([locale, calendar, year]) => {
    const parts = partsOf(formatOf(locale, calendar, { era, year: 'numeric' }), Date.UTC(year, 6) / DAY_MS);
    return [parts.era?.toLowerCase() ?? '', year - Number(parts.year)] as const;
  });
});

/** `令和7年` and `民國114年` become `2025年`. On a Japanese page, so does `R7.`. The text is in lower case. */
export function withoutEra(text: string, locale = ''): string {
  const isJapanese = /^ja\b/.test(locale);
  if (!isJapanese && !/\p{sc=Han} ?[\d元]/u.test(text)) return text;
  const eras = new Map([...erasOf('long'), ...(isJapanese ? erasOf('narrow') : [])]);
  return text.replace(
    new RegExp(String.raw`(?<![a-z])(${[...eras.keys()].join('|')}) ?(\d{1,3}|\u5143)(?= ?[\u5e74./-])`, 'g'),
    (_, era, year) => ` ${(eras.get(era) ?? 0) + (Number(year) || 1)}`,
  );
}

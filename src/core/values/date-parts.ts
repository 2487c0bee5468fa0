// Splits a date, a time or a range into the parts that a segmented field has.

import { TaskError } from '../errors.js';
import { quoted } from '../text.js';
import { dateReadings } from './date.js';

export type DatePart = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'dayPeriod';
type Parts = Partial<Record<DatePart, number>>;

const TIME = /(?:(?<=\d)T)?(?<!\d)(\d\d?):(\d\d)(?::(\d\d))?(?:\s*([ap])\.?m\.?)?/i;
const RANGE_SIGN = /\s+(?:-|to)\s+|\s*[–—~]\s*/;
const OF_DATE: DatePart[] = ['year', 'month', 'day'];

/** Whether it is a time of day, perhaps after a date, and nothing more. */
export function isTime(value: string): boolean {
  const rest = value.replace(TIME, '').trim();
  return rest !== value.trim() && (rest === '' || (rest.length <= 20 && dateReadings(rest).length === 1));
}

/** The time of day in a text, as `HH:MM:SS`. */
export function clockTimeIn(text: string): string | undefined {
  const parts: DatePart[] = ['hour', 'minute', 'second'];
  const time = timeIn(text, parts);
  return time && parts.map((part) => String(time[part]).padStart(2, '0')).join(':');
}

function timeIn(text: string, parts: DatePart[]): Parts | undefined {
  const [, written, minute, second = '0', half] = TIME.exec(text) ?? [];
  if (!written || !parts.includes('hour')) return !written && !parts.includes('hour') ? {} : undefined;
  if (Number(written) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59) return undefined;
  const hour = half ? (Number(written) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(written);
  const small = { minute: Number(minute), second: Number(second) };
  if ((['minute', 'second'] as const).some((part) => small[part] > 0 && !parts.includes(part)))
    return undefined;
  return parts.includes('dayPeriod')
    ? { ...small, hour: hour % 12 || 12, dayPeriod: hour < 12 ? 0 : 1 }
    : { ...small, hour };
}

function dateIn(text: string, parts: DatePart[]): Parts | undefined {
  const order = parts.filter((part) => OF_DATE.includes(part));
  if (order.length === 0) return /[\p{L}\d]/u.test(text) ? undefined : {};
  if (order.length === OF_DATE.length) {
    const [[date, other] = [], ...more] = dateReadings(text, {
      format: order.map(([letter]) => letter).join(''),
    });
    if (!date || other || more.length > 0) return undefined;
    const [year, month, day] = date.split('-').map(Number);
    return { year, month, day };
  }
  // Such as a card's month and year. As in ISO, a year of four digits may come first.
  const numbers = text.match(/\d+/g) ?? [];
  if (numbers.length !== order.length || /\p{L}/u.test(text)) return undefined;
  const written = numbers[0]?.length === 4 ? OF_DATE.filter((part) => order.includes(part)) : order;
  return Object.fromEntries(written.map((part, index) => [part, Number(numbers[index])]));
}

/** A number for each of the field's parts, which are in the order that it shows them. A range has each part twice. */
export function splitDate(value: string, parts: DatePart[]): number[] {
  const secondEnd = parts.findIndex((part, index) => parts.indexOf(part) < index);
  const ends = secondEnd < 0 ? [parts] : [parts.slice(0, secondEnd), parts.slice(secondEnd)];
  const texts = ends.length > 1 ? value.split(RANGE_SIGN) : [value];
  const numbers = ends.flatMap((end, index) => {
    const text = texts[index] ?? '';
    const [date, time] = [dateIn(text.replace(TIME, ' '), end), timeIn(text, end)];
    return date && time ? end.flatMap((part) => ({ ...date, ...time })[part] ?? []) : [];
  });
  if (numbers.length === parts.length && texts.length === ends.length) return numbers;
  const example = ends.map(exampleOf).join(' - ');
  throw new TaskError(
    'BAD_VALUE',
    `${quoted(value)} does not fit the field, which takes a value like ${example}.`,
  );
}

function exampleOf(parts: DatePart[]): string {
  const write = (samples: Partial<Record<DatePart, string>>, sign: string) =>
    Object.entries(samples)
      .flatMap(([part, sample]) => (parts.includes(part as DatePart) ? sample : []))
      .join(sign);
  const date = write({ year: '2027', month: '03', day: '24' }, '-');
  return `${date} ${write({ hour: '18', minute: '45', second: '30' }, ':')}`.trim();
}

// Intl writes what a person types and says which parts a field has, so it is the oracle.
import { expect, test } from 'vitest';
import { splitDate } from '../../src/core/values/date-parts.js';
import { fc, textOf } from './support.js';

const minute = fc.integer({ min: 0, max: 50_000_000 }).map((count) => new Date(count * 60_000));
const style = {
  year: 'numeric',
  month: '2-digit',
  day: '2-digit',
  hour: '2-digit',
  minute: '2-digit',
} as const;
const formats = ['en-US', 'en-GB', 'de', 'sv'].map(
  (locale) => new Intl.DateTimeFormat(locale, { ...style, timeZone: 'UTC' }),
);

test('a date and time, in ISO or as the field shows it, gives the parts that the field shows', () => {
  fc.assert(
    fc.property(minute, minute, fc.constantFrom(...formats), (from, to, format) => {
      const shown = (date) => format.formatToParts(date).filter(({ type }) => type !== 'literal');
      const numbers = (date) => shown(date).map(({ value }) => ({ AM: 0, PM: 1 })[value] ?? Number(value));
      const parts = shown(from).map(({ type }) => type);
      const iso = (date) => date.toISOString().slice(0, 16);
      expect(splitDate(iso(from), parts)).toEqual(numbers(from));
      expect(splitDate(format.format(from), parts)).toEqual(numbers(from));
      expect(splitDate(`${iso(from)} - ${iso(to)}`, [...parts, ...parts])).toEqual(
        [from, to].flatMap(numbers),
      );
    }),
  );
});

test('any other text gives a number for every part, or is refused', () => {
  fc.assert(
    fc.property(textOf(['2027', '03', '31', '-', '/', ':', ' ', 'PM', 'T', ' - '], 0, 12), (text) => {
      let numbers: number[];
      try {
        numbers = splitDate(text, ['month', 'year']);
      } catch (error) {
        return void expect(error.code).toBe('BAD_VALUE');
      }
      expect(numbers.filter(Number.isInteger)).toHaveLength(2);
    }),
  );
});

test.each([
  ['2027-02-30', ['year', 'month', 'day']],
  ['2027-03-04 18:45', ['year', 'month', 'day']],
  ['2027-03-04', ['year', 'month', 'day', 'hour', 'minute']],
  ['2027-03-04 - 2027-03-09', ['year', 'month', 'day']],
  ['18:45:30', ['hour', 'minute']],
  ['25:00', ['hour', 'minute']],
] as const)('%s does not fit %j', (value, parts) => {
  expect(() => splitDate(value, [...parts])).toThrow('does not fit');
});

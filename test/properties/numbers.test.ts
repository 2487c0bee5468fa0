// Intl writes what pages show, so it is the oracle.
import { expect, test } from 'vitest';
import { readDate } from '../../src/core/values/date.js';
import { formatDuration, parseDuration } from '../../src/core/values/duration.js';
import { readNumber } from '../../src/core/values/number.js';
import { fc } from './support.js';

const locale = fc.constantFrom(
  ...'en-US en-GB en-IN de de-CH de-AT fr es it nl pt-BR pl ru sv da tr he zh-CN zh-TW ja ko ar-EG fa bn mr my th'.split(
    ' ',
  ),
);
const cents = fc.oneof(fc.integer({ min: -200_000, max: 200_000 }), fc.integer());
const style = fc.oneof(
  fc.record({ minimumFractionDigits: fc.integer({ min: 0, max: 3 }) }),
  fc.record({
    style: fc.constant('currency'),
    currency: fc.constantFrom('USD', 'EUR', 'CHF', 'BRL', 'CNY', 'SEK', 'PLN', 'INR'),
    currencySign: fc.constantFrom('standard', 'accounting'),
    currencyDisplay: fc.constantFrom('symbol', 'narrowSymbol', 'code'),
  }),
);

/** Undefined where it is refused, as opposed to read wrongly. */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error.code !== 'BAD_VALUE') throw error;
  }
}

test("a number is read as the page's language writes it", () => {
  fc.assert(
    fc.property(cents, locale, style, (amount, tag, options) => {
      const written = (amount / 100).toLocaleString(tag, options);
      expect(readNumber(written, tag), written).toBe(amount / 100);
    }),
  );
});

test('with no language it is read rightly or refused', () => {
  fc.assert(
    fc.property(cents, locale, style, (amount, tag, options) => {
      const written = (amount / 100).toLocaleString(tag, options);
      expect([amount / 100, undefined], written).toContain(unlessRefused(() => readNumber(written)));
    }),
  );
});

test('a shortened number is never read as its digits', () => {
  const large = fc.tuple(fc.integer({ min: 11, max: 99 }), fc.integer({ min: 2, max: 11 }));
  fc.assert(
    fc.property(large, locale, fc.constantFrom('short', 'long'), ([digits, zeros], tag, compactDisplay) => {
      const number = digits * 10 ** zeros;
      const written = number.toLocaleString(tag, { notation: 'compact', compactDisplay });
      expect([number, undefined], written).toContain(unlessRefused(() => readNumber(written, tag)));
    }),
  );
});

test('a date is read rightly or refused, in any language', () => {
  const day = fc.date({ min: new Date('1970-01-01'), max: new Date('2060-01-01'), noInvalidDate: true });
  const dateStyle = fc.constantFrom('short', 'medium', 'long', 'full');
  let read = 0;
  let all = 0;
  fc.assert(
    fc.property(day, locale, dateStyle, (date, tag, dateStyle) => {
      const written = date.toLocaleDateString(tag, { dateStyle, timeZone: 'UTC' });
      const found = unlessRefused(() => readDate(written, { locale: tag }));
      expect([date.toISOString().slice(0, 10), undefined], written).toContain(found);
      [read, all] = [read + Number(found !== undefined), all + 1];
    }),
  );
  expect(read / all).toBeGreaterThan(0.9);
});

test('a time as reports print it can be written in a spec', () => {
  fc.assert(
    fc.property(fc.oneof(fc.nat(2000), fc.nat(130_000), fc.nat(86_400_000)), (ms) => {
      const slack = ms < 1000 ? 0 : ms < 60_000 ? 50 : 500;
      expect(Math.abs(parseDuration(formatDuration(ms)) - ms)).toBeLessThanOrEqual(slack);
    }),
  );
});

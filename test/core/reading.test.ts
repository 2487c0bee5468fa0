import { describe, expect, test } from 'vitest';
import { lengthOf } from '../../src/checks/values.js';
import { hasPhrase, hasWords } from '../../src/core/text.js';
import { readDate } from '../../src/core/values/date.js';
import { readNumber } from '../../src/core/values/number.js';
import { mayMeanTyped, showsTyped } from '../../src/core/values/typed-value.js';

describe('numbers', () => {
  test.each([
    ['1.299,00 €', undefined, 1299],
    ['$1,299.00', 'de', 1299],
    ['1,299', 'en', 1299],
    ['1,299', 'de', 1.299],
    ['1\u202f299,5', undefined, 1299.5],
    ["CHF 1'299.50", undefined, 1299.5],
    ['₹12,34,567', undefined, 1234567],
    ['0.125', undefined, 0.125],
    ['$.50', undefined, 0.5],
    ['共 １２ 条', undefined, 12],
    ['−5 °C', undefined, -5],
    ['-$4.20', undefined, -4.2],
    ['($4.20)', undefined, -4.2],
    ['(3)', undefined, 3],
    ['INV-42', undefined, 42],
    ['No.5', undefined, 5],
    ['12 km', undefined, 12],
    ['50 m²', undefined, 50],
    ['٨٬٤٥٠٫٥٠ ر.س.', undefined, 8450.5],
    ['١٫٢٣٤', 'de', 1.234],
    ['₹१,२३,४५६', undefined, 123456],
    ['\u2066-12\u2069', undefined, -12],
  ])('%s in %s is %d', (text, locale, number) => expect(readNumber(text, locale)).toBe(number));

  test.each([
    ['1,299', 'could be 1299 or 1.299'],
    ['Sold out', 'holds no number'],
    ['3 of 12', 'more than one number'],
    ['1.2k', 'shortened'],
    ['٣ مليون', 'shortened'],
    ['10²', 'raised or lowered'],
    ['24.95¹', 'raised or lowered'],
    ['3.5万', 'shortened'],
    ['1.2.3', 'not a number'],
    ['12345678901234567890', 'too many digits'],
  ])('%s is refused', (text, why) => expect(() => readNumber(text)).toThrow(why));
});

describe('dates', () => {
  test.each([
    ['2026-03-04T10:00:00Z', {}],
    ['2026年3月4日 星期三', {}],
    ['March 4th, 2026, 10:15 a.m.', {}],
    ['Wed, 4 Mar 2026', {}],
    ['04-Mar-2026', {}],
    ['4. März 2026', { locale: 'de' }],
    ['4 de marzo de 2026', { locale: 'es' }],
    ['04.03.2026', { locale: 'de' }],
    ['3/4/26', { locale: 'en-US' }],
    ['04/03/2026', { locale: 'en-US', format: 'DD/MM/YYYY' }],
    ['4 มีนาคม 2569', { locale: 'th' }],
    ['๔ มี.ค. พ.ศ. ๒๕๖๙', { locale: 'th' }],
    ['4 มีนาคม 2026', { locale: 'th' }],
    ['4/3/69', { locale: 'th-u-ca-buddhist' }],
    ['۱۴۰۴/۱۲/۱۳', { locale: 'fa' }],
    ['۱۳ اسفند ۱۴۰۴', { locale: 'fa' }],
    ['٤ مارس ٢٠٢٦', { locale: 'ar' }],
    ['15 رمضان 1447', { locale: 'ar-u-ca-islamic-umalqura' }],
    ['令和8年3月4日', {}],
    ['R08.03.04', { locale: 'ja' }],
    ['民國115年3月4日', {}],
    ['March 4¹, 2026', {}],
    ['20260304', { format: 'YYYYMMDD' }],
  ])('%s', (text, hints) => expect(readDate(text, hints)).toBe('2026-03-04'));

  test.each([
    ['03/04/2026', { locale: 'en' }, 'could be 2026-03-04 or 2026-04-03'],
    ['2026-02-30', {}, 'not a date in the calendar'],
    ['03/25/2026', { format: 'DD/MM/YYYY' }, 'not a date in the calendar'],
    ['4/3/69', { locale: 'th' }, 'Name the calendar'],
    ['2569-03-04', {}, 'another calendar'],
    ['1447/09/15', { locale: 'ar' }, 'another calendar'],
    ['1404/12/30', { locale: 'fa' }, 'not a date in the calendar'],
    ['March 2026', {}, 'holds no date'],
    ['2026-03-04 to 2026-03-09', {}, 'more than one date'],
  ])('%s is refused', (text, hints, why) => expect(() => readDate(text, hints)).toThrow(why));
});

test.each([
  ['Invoice INV-1.', 'inv-1', true, true],
  ['INV-10', 'INV-1', false, false],
  ['13 results', '3 results', false, false],
  ['Total 12.50', 'Total 12', false, false],
  ['Unpaid', 'paid', false, false],
  ['2 errors', 'error', false, true],
  ['TypeError', 'Error', false, true],
  ['订单已提交成功', '已提交', true, true],
  ['الطلب ١٢٣', 'الطلب ١٢', false, false],
  ['10²', '102', false, false],
  ['Done ✔\ufe0f \u202aAnn\u202c', 'Done ✔ Ann', true, true],
  ['anything', ' ', false, false],
])('%s has %s: as words %s, as a phrase %s', (text, part, asWords, asPhrase) => {
  expect([hasWords(text, part), hasPhrase(text, part)]).toEqual([asWords, asPhrase]);
});

test.each([
  ['4111 1111 1111 1111', '4111111111111111', true],
  ['+1 (555) 123-4567', '5551234567', true],
  ['$1,000.00', '1000', true],
  ['04/03/2026', '2026-03-04', true],
  ['1,250', '12.50', false],
  ['5', '-5', false],
  ['15', '5', false],
  ['', '!!!', false],
  ['annexample.com', 'ann@example.com', false],
])('a field that shows %s after %s was typed: %s', (shown, typed, kept) =>
  expect(showsTyped(shown, typed)).toBe(kept),
);

test.each([
  ['See [the guide](https://a.test/a_\\(b\\)) [[1]](https://a.test/)', 'See the guide [1]'],
  ['## A **bold** _new_ ~~old~~ x<sup>2</sup> ![A cat](https://a.test/c.png)', 'A bold new old x2'],
  ['```js\na[0](b)\n```', 'abcdefg'],
  ['| a | b |\n| --- | --- |\n| 1 | 2 |', 'a b 1 2'],
  ['2 * 3 * snake_case_name', 'x'.repeat(23)],
])('%j is as long as %j', (markdown, read) => expect(lengthOf(markdown)).toBe(read.length));

test.each([
  ['3/4/27', 'March 4, 2027', true],
  ['3/4', '03/04/2027', true],
  ['6pm', '18:00', true],
  ['930', '09:30', true],
  ['12', '12 kg', true],
  ['-5', '($5.00)', true],
  ['example.com', 'https://example.com/', true],
  ['Café Menu', 'cafe-menu', true],
  ['07700 900123', '+44 7700 900123', true],
  ['4111111111111234', '•••• •••• •••• 1234', true],
  ['', '0.00', true],
  ['', 'Ann Lee', false],
  ['Ann', 'Ann Lee', false],
  ['soon', '', false],
  ['soon', 'January 2, 2027', false],
  ['2027-02-30', 'March 2, 2027', false],
  ['2027-03-04', 'March 5, 2027', false],
  ['18:40', '6:45 PM', false],
  ['10', '100', false],
  ['12', '12.50 kg', false],
  ['-5', '5', false],
  ['abc', 'NaN', false],
  ['A long title', 'A long', false],
])('%j in a field that held "Ann Lee" is left, and shows %j: kept is %s', (typed, shown, isKept) => {
  expect(mayMeanTyped(shown, typed, 'Ann Lee')).toBe(isKept);
});

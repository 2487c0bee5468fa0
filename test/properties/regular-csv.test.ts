import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import { CSV_OPTIONS, DELIMITERS } from '../../src/core/files/cells.js';
import { splitRegularCsv } from '../../src/extract/downloads/regular-csv.js';
import { fc, textOf } from './support.js';

const delimiters = fc.constantFrom(...DELIMITERS);
const PIECES = [...DELIMITERS, '"', '""', '\n', '\r', '\r\n', ' ', '\u00a0', '\ufeff', 'a', 'ø', '表', '😀'];
const texts = (maxLength) => textOf(PIECES, 0, maxLength);
const byLibrary = (text, delimiter) => parse(text, { ...CSV_OPTIONS, delimiter, skip_empty_lines: true });

test('any text is split as csv-parse splits it, or is left to csv-parse', () => {
  fc.assert(
    fc.property(texts(12), delimiters, (text, delimiter) => {
      const lines = splitRegularCsv(text, delimiter);
      if (lines) expect(lines).toEqual(byLibrary(text, delimiter));
    }),
  );
});

test('what a CSV writer has written is never left to csv-parse', () => {
  const options = fc.record({
    delimiter: delimiters,
    record_delimiter: fc.constantFrom('\n', '\r\n', '\r'),
    quoted: fc.boolean(),
    eof: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(fc.array(texts(5))), options, (lines, how) => {
      const text = stringify(lines, { ...how, quoted_match: /[\r\n]/ });
      expect(splitRegularCsv(text, how.delimiter)).toEqual(byLibrary(text, how.delimiter));
    }),
  );
});

test.each(['a,"b', '5" pipe,b', '"a"b,c', 'a, "b"', '"a" ,b'])('%s is left to csv-parse', (text) => {
  expect(splitRegularCsv(text, ',')).toBeUndefined();
});

import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvParts } from '../../src/report/csv.js';
import { jsonPieces } from '../../src/report/result-json.js';

const joined = (parts) => Buffer.concat([...parts].map((part) => Buffer.from(part))).toString();

test('the pieces of a result are its JSON', () => {
  const results = fc.record({
    row: fc.option(fc.jsonValue(), { nil: undefined }),
    data: fc.dictionary(fc.string(), fc.jsonValue()),
    error: fc.option(fc.jsonValue(), { nil: undefined }),
  });
  fc.assert(
    fc.property(results, (result) => {
      expect(joined(jsonPieces(result, '\n'))).toBe(`${JSON.stringify(result)}\n`);
    }),
  );
});

test('a CSV line with long cells is written as the library writes it', () => {
  const short = fc.string({ unit: fc.constantFrom(...'a"\',;=@-\n\t é😀'), maxLength: 8 });
  const cell = fc.oneof(
    short,
    fc.tuple(short, short).map(([start, end]) => `${start}${'x'.repeat(16_000)}${end}`),
  );
  const options = { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[\r\n\t;]/ } as const;
  fc.assert(
    fc.property(fc.record({ a: cell, b: cell, c: cell }), (data) => {
      const wanted = stringify([Object.keys(data), Object.values(data)], options);
      expect(joined(csvParts(() => [{ data }]))).toBe(`\ufeff${wanted}`);
    }),
  );
});

test('a long list is written in pieces that make up its JSON', () => {
  const rows = Array.from({ length: 12_345 }, (_, n) => ({ n, text: `"${n}"` }));
  const result = { id: 'a', data: { first: 1, file: { text: 'é', rows, none: undefined }, rows }, ms: 1 };
  expect(Buffer.concat(jsonPieces(result, '')).toString()).toBe(JSON.stringify(result));
});

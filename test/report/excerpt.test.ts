import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf } from '../../src/report/data-excerpt.js';
import { rowLabeller } from '../../src/report/viewer/row-labels.js';

const SEEDED = { seed: 1, numRuns: 200 };

test('data that fits is left whole', () => {
  const small = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(small, (data) => excerptOf(data, 1_000_000) === undefined),
    SEEDED,
  );
});

test('large data of any shape is cut to a bounded size, and keeps its small fields', () => {
  const list = (length, item) => Array.from({ length }, () => item);
  const wide = (length, item) =>
    Object.fromEntries(list(length, item).map((each, index) => [`k${index}`, each]));
  const layers = fc.array(fc.tuple(fc.constantFrom(list, wide), fc.integer({ min: 1, max: 40 })), {
    maxLength: 3,
  });
  fc.assert(
    fc.property(layers, (shape) => {
      const large = shape.reduce((inner, [wrap, length]) => wrap(length, inner), 'x'.repeat(20_000));
      const excerpt = excerptOf({ large, total: 7 }, 5000);
      expect(excerpt.total).toBe(7);
      expect(JSON.stringify(excerpt).length).toBeLessThan(5000 * 5);
    }),
    SEEDED,
  );
});

test('a row is labelled by what tells it from the others', () => {
  const rows = [1, 2, 3].map((n) => ({
    shop: 'North',
    size: n > 1 ? 'L' : 'S',
    url: `https://shop.example.com/catalogue/lamps/${n}`,
  }));
  expect(rowLabeller(rows)(rows[1])).toBe('url: …\u2060lamps/2, size: L');
  expect(rowLabeller([rows[0]])(rows[0])).toMatch(/^shop: North, size: S, url: https/);
});

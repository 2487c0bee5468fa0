import { expect, test } from 'vitest';
import { decodeMessage, encodeMessage } from '../../src/core/page-message.js';
import { fc } from './support.js';

test('plain data comes back as it was, with undefined and numbers that are not finite', () => {
  const values = [
    fc.constantFrom(undefined, null, Infinity, -Infinity, NaN, true),
    fc.integer(),
    fc.string({ unit: 'binary' }),
  ];
  fc.assert(
    fc.property(fc.anything({ values }), (value) => {
      expect(decodeMessage(encodeMessage(value))).toEqual(value);
    }),
  );
});

test('an object of a class is passed beside the text', () => {
  const [url, attached] = [new URL('http://example.com'), []];
  const text = encodeMessage({ list: [url] }, attached);
  expect(decodeMessage(text, attached).list[0]).toBe(url);
});

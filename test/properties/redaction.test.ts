import { encodeHTML, escapeUTF8 } from 'entities';
import { expect, test } from 'vitest';
import { MASK, Redactor } from '../../src/core/secrets/redactor.js';
import { clip } from '../../src/core/text.js';
import { mask } from '../../src/run/secrets/mask-result.js';
import { fc, textOf } from './support.js';

// The text around a secret has none of these characters, so whatever is left of a secret shows.
const AWKWARD = [...'kqxzKQ79!"#$%&\'*+/<=>?@\\^_`{|}~äß密😀 '];
const secret = textOf(AWKWARD, 5, 14).map((text) => `Z8${text}8J`);
const word = fc.constantFrom('admin', 'Winter', '4711', 'k9');

const inJson = (text) => JSON.stringify(text).slice(1, -1);
const SPELLINGS = {
  plain: (text) => text,
  address: encodeURIComponent,
  path: encodeURI,
  form: (text) => new URLSearchParams({ '': text }).toString().slice(1),
  JSON: inJson,
  'JSON in ASCII': (text) =>
    inJson(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  HTML: escapeUTF8,
  'HTML by name': encodeHTML,
  Markdown: (text) => text.replace(/[\\*_`[\]]/g, '\\$&'),
};
const spelling = fc.constantFrom(...Object.keys(SPELLINGS));

function redacting(...secrets) {
  const redactor = new Redactor();
  for (const each of secrets) redactor.add(each);
  return redactor;
}

test('a secret is masked whole in any spelling, and nothing else is', () => {
  fc.assert(
    fc.property(secret, spelling, (value, name) => {
      expect(redacting(value).data(`one (${SPELLINGS[name](value)}), two`)).toBe(`one (${MASK}), two`);
    }),
  );
});

test('and in one spelling inside another, as in JSON that is sent in an address', () => {
  const [inner, outer] = [
    fc.constantFrom('address', 'form', 'JSON'),
    fc.constantFrom('address', 'JSON', 'HTML'),
  ];
  fc.assert(
    fc.property(secret, inner, outer, (value, first, second) => {
      expect(redacting(value).text(SPELLINGS[second](SPELLINGS[first](value)))).toBe(MASK);
    }),
  );
});

test('a short secret is masked wherever it stands as a word, whatever escapes the sign before it', () => {
  fc.assert(
    fc.property(word, fc.constantFrom(...' \n\t="<:密'), spelling, (value, sign, name) => {
      expect(redacting(value).text(SPELLINGS[name](`user${sign}${value}${sign}`))).not.toContain(value);
    }),
  );
});

test('a secret is masked in base64, whatever was encoded with it', () => {
  fc.assert(
    fc.property(secret, textOf('ab:', 0, 5), textOf('ab:', 0, 5), (value, before, after) => {
      const masked = redacting(value).text(Buffer.from(before + value + after).toString('base64'));
      // Four characters of base64 are three bytes, and those at each edge are shared with a neighbour.
      expect(masked.replace(MASK, '').length, masked).toBeLessThanOrEqual((before + after).length * 1.34 + 6);
    }),
  );
});

test('a secret is masked whole wherever tags split it', () => {
  const tag = fc.constantFrom('', '', '<b>', '</b>', '<wbr>', '<span class="a b">', '<!-- -->', '\u200b');
  fc.assert(
    fc.property(secret, fc.infiniteStream(tag), (value, tags) => {
      const html = [...value].map((char, at) => (at > 0 ? tags.next().value : '') + escapeUTF8(char));
      expect(redacting(value).data(`<p>${html.join('')}</p>`)).toBe(`<p>${MASK}</p>`);
    }),
  );
});

test('a cut leaves fewer than four characters of a secret, beside signs that markup could have added', () => {
  const cuts = [
    (value, length) => clip(`key: ${value}`, length + 5),
    (value, length) => `key: ${[...value].slice(0, length).join('')}...`,
    (value, length) => `key: …${[...value].slice(length).join('')}`,
  ];
  fc.assert(
    fc.property(secret, fc.nat(24), fc.constantFrom(...cuts), (value, length, cut) => {
      const left = redacting(value).text(cut(value, length));
      expect([...left.replace(/^key: ?|\[secret\]|[.…\s\\*_~`+/|]/g, '')].length, left).toBeLessThan(4);
    }),
  );
});

test('secrets that touch or overlap leave nothing, and masking twice changes nothing', () => {
  const part = textOf('x7!', 3, 5).map((text) => `7${text}x`);
  fc.assert(
    fc.property(part, part, part, (a, b, c) => {
      const redactor = redacting(a + b, b + c);
      const masked = redactor.text(`(${a}${b}${c})`);
      expect(masked.replaceAll(MASK, '')).toBe('()');
      expect(redactor.text(masked)).toBe(masked);
    }),
  );
});

test('no field of extracted data or of a row hides a secret, whatever it is called', () => {
  const name = fc.constantFrom('status', 'code', 'id', 'path', 'data', 'row', 'title');
  fc.assert(
    fc.property(secret, fc.array(name, { minLength: 1, maxLength: 3 }), (value, names) => {
      const nested = names.reduce((inner, each) => ({ [each]: [inner] }), value);
      const result = mask({ status: 'passed', data: nested, row: nested }, redacting(value));
      expect(JSON.stringify(result)).not.toContain(inJson(value));
    }),
  );
});

import { expect, test } from 'vitest';
import { readCitations } from '../../src/checks/citations/data.js';
import { markersIn } from '../../src/checks/citations/markers.js';
import { fc } from './support.js';

const raised = (number) => [...`${number}`].map((digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'[digit]).join('');
const address = (number) => `https://site.test/${number}`;

const FORMS = [
  (numbers) => numbers.map((n) => `[${n}]`).join(''),
  (numbers) => numbers.map((n) => `\\[${n}\\]`).join(' '),
  (numbers) => `[${numbers.join(', ')}]`,
  (numbers) => numbers.map((n) => `[^${n}]`).join(''),
  (numbers) => numbers.map((n) => `[citation:${n}]`).join(''),
  (numbers) => numbers.map((n) => `【${n}】`).join(''),
  (numbers) => numbers.map((n) => `【${n}†source】`).join(''),
  (numbers) => numbers.map((n) => `[${n}](${address(n)})`).join(''),
  (numbers) => numbers.map((n) => `[[${n}]](${address(n)})`).join(', '),
  (numbers) => numbers.map((n) => `<sup>[${n}](#note-${n})</sup>`).join(''),
  (numbers) => `<sup>${numbers.join(',')}</sup>`,
  (numbers) => numbers.map(raised).join(','),
];

const CLAIMS = [
  ['Tides follow the moon', '.'],
  ['The bridge opened in 1937', '.'],
  ['It costs $4.50 today', '!'],
  ['Call `items[3]` to get it', '.'],
  ['The hall has 40 m² of floor', '.'],
  ['潮汐由月球引起', '。'],
];

const sentence = fc.record({
  claim: fc.constantFrom(...CLAIMS),
  numbers: fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 3 }),
  form: fc.integer({ min: 0, max: FORMS.length - 1 }),
  place: fc.constantFrom('before the stop', 'after the stop', 'after a space'),
  gap: fc.constantFrom(' ', '\n', '\n\n', '\n- '),
});
const answer = fc.array(sentence, { minLength: 1, maxLength: 4 });

function write(sentences) {
  const written = sentences.map(({ claim: [words, stop], numbers, form, place, gap }) => {
    const marker = FORMS[form](numbers);
    const end = { 'before the stop': marker + stop, 'after the stop': stop + marker }[place];
    return words + (end ?? `${stop} ${marker}`) + gap;
  });
  return written.join('');
}

test('every marker is found, with the sentence that it stands behind', () => {
  const essence = (text) => text.replace(/`.*`|\s/g, '');
  fc.assert(
    fc.property(answer, (sentences) => {
      const text = write(sentences);
      const found = markersIn(text).map(({ number, sentence }) => [number, essence(sentence)]);
      const meant = sentences.flatMap(({ claim, numbers }) =>
        numbers.map((n) => [n, essence(claim.join(''))]),
      );
      expect(found, text).toEqual(meant);
    }),
  );
});

test('citations hold exactly when no marker lacks its source', () => {
  fc.assert(
    fc.property(answer, fc.integer({ min: 1, max: 12 }), (sentences, count) => {
      const data = {
        text: write(sentences),
        sources: Array.from({ length: count }, (_, i) => address(i + 1)),
      };
      const found = readCitations(data, { text: 'text', sources: 'sources', min: 1 });
      const isCovered = sentences.every(({ numbers }) => numbers.every((n) => n <= count));
      expect('urls' in found, data.text).toBe(isCovered);
    }),
  );
});

test('a list of sources at the end adds no marker', () => {
  const heading = fc.constantFrom('', 'Sources:\n', '## References\n\n', '**参考资料**\n\n');
  const entry = fc.constantFrom(
    (n) => `${n}. [Page ${n}](${address(n)})`,
    (n) => `- [Page ${n}](${address(n)}) - site.test`,
    (n) => `[${n}] Page ${n}, ${address(n)}`,
  );
  fc.assert(
    fc.property(answer, heading, fc.array(entry, { minLength: 1 }), (sentences, title, entries) => {
      const list = title + entries.map((each, index) => each(index + 1)).join('\n');
      expect(markersIn(`${write(sentences)}\n\n${list}`), list).toEqual(markersIn(write(sentences)));
    }),
  );
});

test('a range cites every number in it, and both ends when it is written backwards', () => {
  const end = fc.integer({ min: 1, max: 30 });
  fc.assert(
    fc.property(end, end, fc.constantFrom('-', '–', ' - '), (from, to, dash) => {
      const numbers = markersIn(`It is so [${from}${dash}${to}].`).map(({ number }) => number);
      expect(numbers).toEqual(expect.arrayContaining([from, to]));
      if (from <= to) expect(numbers).toHaveLength(to - from + 1);
    }),
  );
});

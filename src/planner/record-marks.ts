// What a sentence says of one record. A replay must find a record that has all of it, in the same places.

import type { TargetEntry } from '../core/target.js';
import { hasWords, nameKey } from '../core/text.js';
import { asTemplate, type Template } from '../core/values/template.js';
import { pageVocabulary } from '../core/words/index.js';
import type { PageRecord } from '../injected/targets/place.js';
import { MIN_VALUE_LENGTH, reference, type Sentence } from './sentence.js';

const LONGEST_PHRASE = 5;

export interface Mark {
  /** As the page writes it, where it is the author's own words. */
  text: string;
  template: Template;
  /** A value, or words that a record would not have by chance. */
  isTelling: boolean;
}

function phrasesIn({ text, cells }: PageRecord, sentence: Sentence): string[] {
  const words = sentence.literal.match(/[\p{L}\p{N}](?:[\p{L}\p{N}.@_-]*[\p{L}\p{N}])?/gu) ?? [];
  const runs = words.flatMap((_, start) =>
    Array.from({ length: LONGEST_PHRASE }, (_, more) => words.slice(start, start + more + 1).join(' ')),
  );
  const said = [
    ...cells.map((cell) => cell.text).filter((cell) => sentence.mentions(cell)),
    ...runs.filter((run) => sentence.says(run)),
  ];
  const isFiller = (phrase: string) =>
    phrase
      .toLowerCase()
      .split(' ')
      .every((word) => pageVocabulary.is('stopWord', word));
  const spelled = said
    .filter((phrase) => !isFiller(phrase) && hasWords(text, phrase))
    .map((phrase) => {
      const at = text.toLowerCase().indexOf(phrase.toLowerCase());
      return at < 0 ? phrase : text.slice(at, at + phrase.length);
    });
  const phrases = [...new Set(spelled)];
  return phrases.filter((phrase) => !phrases.some((longer) => longer !== phrase && hasWords(longer, phrase)));
}

/** `ownName` is that of the control, which says what to do and not to which record. */
export function marksOf(record: PageRecord, ownName: string, sentence: Sentence): Mark[] {
  const values = sentence.distinct.filter(({ text }) =>
    text.length >= MIN_VALUE_LENGTH
      ? hasWords(record.text, text)
      : record.cells.some((cell) => nameKey(cell.text) === nameKey(text)),
  );
  const phrases = phrasesIn(record, sentence).filter((phrase) => nameKey(phrase) !== nameKey(ownName));
  return [
    ...values.map((value) => ({ text: value.text, template: reference(value), isTelling: true })),
    ...phrases.map((text) => ({ text, template: asTemplate(text), isTelling: /[\s\d]/.test(text) })),
  ];
}

/** Entries for the record, best first. "Ann Lee" must not find the row whose manager she is, nor that of Mary Ann Lee. */
export function recordEntries(record: PageRecord, marks: Mark[]): TargetEntry[] {
  const placed = marks.map((mark) => {
    const cells = record.cells.filter(({ text }) => text.includes(mark.text) && !mark.text.includes('"'));
    const whole = cells.find(({ text }) => text === mark.text);
    const cell = whole ?? cells.find(({ text }) => hasWords(text, mark.text));
    const test = whole
      ? `normalize-space()="${mark.template}"`
      : `contains(normalize-space(), "${mark.template}")`;
    return { ...mark, isWhole: whole !== undefined, predicate: cell ? `[${cell.xpath}[${test}]]` : '' };
  });
  const unplaced = placed.filter(({ predicate }) => predicate === '');
  // `has` takes whole words only, which XPath cannot.
  const has = (unplaced[0] ?? placed.find(({ isWhole }) => !isWhole))?.template;
  const byCells: TargetEntry = {
    by: 'xpath',
    value: record.xpath + placed.map(({ predicate }) => predicate).join(''),
    has,
  };
  // XPath does not reach into web components.
  const byText =
    marks.length === 1 ? record.kinds.slice(0, 2).map((kind) => ({ ...kind, has: marks[0]?.template })) : [];
  return [...(unplaced.length <= 1 ? [byCells] : []), ...byText];
}

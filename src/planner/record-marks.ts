// What a sentence says of one record. A replay must find a record that has all of it, in the same places.

import type { TargetEntry } from '../core/target.js';
import { hasWords, nameKey } from '../core/text.js';
import { formatDate, spellingIn } from '../core/values/date-formats.js';
import { asTemplate } from '../core/values/template.js';
import { pageVocabulary } from '../core/words/index.js';
import type { PageRecord } from '../injected/targets/place.js';
import type { Part, Title } from '../injected/targets/record-parts.js';
import { amountTest, isShortValue, type Mark, markTests, predicatesOf } from './mark-test.js';
import { reference, type Sentence } from './sentence.js';

const LONGEST_PHRASE = 5;

type Texts = Pick<PageRecord, 'text' | 'parts'>;

function phrasesIn({ text, parts }: Texts, sentence: Sentence): string[] {
  const words = sentence.literal.match(/[\p{L}\p{N}](?:[\p{L}\p{N}.@_-]*[\p{L}\p{N}])?/gu) ?? [];
  const runs = words.flatMap((_, start) =>
    Array.from({ length: LONGEST_PHRASE }, (_, more) => words.slice(start, start + more + 1).join(' ')),
  );
  const said = [
    ...parts.map((part) => part.text).filter((part) => sentence.mentions(part)),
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

/** A short value may stand inside other text by chance, but not with only signs and the sentence's words, as in "Room #7". */
function isSureIn(parts: Part[], mark: Mark, sentence: Sentence): boolean {
  const isOnlyAbout = ({ text }: Part) =>
    hasWords(text, mark.text) &&
    (text.match(/[\p{L}\p{N}]+/gu) ?? []).every((word) => hasWords(mark.text, word) || sentence.says(word));
  return !isShortValue(mark) || parts.some(isOnlyAbout);
}

const WITHOUT_YEAR = ['D MMM', 'DD MMM', 'D MMMM', 'MMM D', 'MMM DD', 'MMMM D', 'M月D日', 'MM月DD日'];

/** Whether it has the date in a form that cannot be written for another date. */
function hasLooseDate({ text }: Part, date: string): boolean {
  return (
    spellingIn(text, date) !== undefined ||
    WITHOUT_YEAR.some((format) => hasWords(text, formatDate(date, format)))
  );
}

/** `ownName` is that of the control, which says what to do and not to which record. */
export function marksOf(record: Texts, ownName: string, sentence: Sentence): Mark[] {
  const values = sentence.distinct.filter(({ text }) => hasWords(record.text, text));
  const phrases = phrasesIn(record, sentence).filter((phrase) => nameKey(phrase) !== nameKey(ownName));
  const marks = [
    ...values.map((value) => ({ text: value.text, template: reference(value), isTelling: true })),
    ...phrases.map((text) => ({ text, template: asTemplate(text), isTelling: /[\s\d]/.test(text) })),
  ];
  // A mark that may be there by chance counts only when nothing else tells the record.
  const isSure = (mark: Mark) => isSureIn(record.parts, mark, sentence);
  const amounts = sentence.distinct
    .filter((value) => !values.includes(value))
    .map((value) => ({ text: value.text, template: reference(value), isTelling: true, isAmount: true }))
    .filter((mark) => record.parts.some((part) => amountTest(part, mark)));
  // These have no place, so the model chooses the record.
  const looseDates = sentence.distinct
    .filter((value) => !values.includes(value))
    .filter(({ date }) => date && record.parts.some((part) => hasLooseDate(part, date)))
    .map((value) => ({ text: value.text, template: reference(value), isTelling: true }));
  return [
    ...looseDates,
    ...(marks.some((mark) => mark.isTelling && isSure(mark)) ? marks.filter(isSure) : marks),
    ...amounts,
  ];
}

/** A page's only title is part of the lock where the sentence has all of it. */
function titleMarks(title: Title, ownName: string, sentence: Sentence): Mark[] {
  return marksOf({ text: title.text, parts: [title] }, ownName, sentence).filter(
    (mark) => isSureIn([title], mark, sentence) && (title.hasPeers || mark.text === title.text),
  );
}

/** Whether the sentence says something of the record, or of its section, that the control's name does not. */
export function saysMoreThan(
  ownName: string,
  record: PageRecord,
  marks: Mark[],
  sentence: Sentence,
): boolean {
  const ofTitles = record.titles.flatMap((title) => titleMarks(title, ownName, sentence));
  return [...marks, ...ofTitles].some(({ text }) => !hasWords(ownName, text));
}

/**
 * Undefined if a mark has no place. "Ann Lee" must not find the row whose manager she is, nor that of Mary Ann Lee,
 * nor her row in another team's table.
 */
export function recordEntry(
  record: PageRecord,
  marks: Mark[],
  ownName: string,
  sentence: Sentence,
): TargetEntry | undefined {
  const tests = [
    ...marks.map((mark) => markTests(record.parts, mark, sentence)),
    ...record.titles.flatMap((title) =>
      titleMarks(title, ownName, sentence).map((mark) => markTests([title], mark, sentence)),
    ),
  ];
  if (tests.some(({ length }) => length === 0)) return undefined;
  return { by: 'xpath', value: record.xpath + predicatesOf(tests.flat(), sentence) };
}

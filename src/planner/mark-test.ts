// The XPath test that a record has a mark in the same part as today, and no more around it.
import { escapeRegex, hasWords } from '../core/text.js';
import { asTemplate, hasValues, type Template } from '../core/values/template.js';
import type { Header, Part } from '../injected/targets/record-parts.js';
import { MIN_VALUE_LENGTH, type Sentence } from './sentence.js';

const DIGITS = '0123456789';
const SORT_SIGN_LENGTH = 2;
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';

interface Spot {
  part: Part;
  before: string;
  after: string;
  hasOtherCase: boolean;
}

/** Where a part has the text as whole words. */
function spotIn(part: Part, text: string): Spot | undefined {
  if (!hasWords(part.text, text)) return undefined;
  const found = new RegExp(`(?<![a-z\\d])${escapeRegex(text)}(?![a-z\\d])`, 'i').exec(part.text);
  const at = found?.index ?? part.text.indexOf(text);
  if (at < 0) return undefined;
  const [before, after] = [part.text.slice(0, at), part.text.slice(at + text.length)];
  return { part, before, after, hasOtherCase: !part.text.startsWith(text, at) };
}

export interface Mark {
  /** As the page writes it, where it is the author's own words. */
  text: string;
  template: Template;
  /** A value, or words that a record would not have by chance. */
  isTelling: boolean;
  /** The page writes this number in its own way. */
  isAmount?: boolean;
}

export const isShortValue = ({ text, template }: Mark) =>
  text.length < MIN_VALUE_LENGTH && hasValues(template);

/**
 * What must stand next to the mark: the signs that set it off, or else the space and the word beside it. That word
 * is left out where it is data too: another record has a different one, or it is of one of the task's values.
 * It stays if nothing else shows where a name ends: "Ann Lee Smith Admin" is not Ann Lee.
 */
function edgeOf(
  mark: Mark,
  rest: string,
  side: 'before' | 'after',
  { beside }: Part,
  sentence: Sentence,
): string {
  const [signs = '', word = ''] =
    side === 'before'
      ? (/([\p{L}\p{N}]*)([^\p{L}\p{N}]*)$/u.exec(rest)?.slice(1).reverse() ?? [])
      : (/^([^\p{L}\p{N}]*)([\p{L}\p{N}]*)/u.exec(rest)?.slice(1) ?? []);
  const withWord = side === 'before' ? word + signs : signs + word;
  // One word of a secret would no longer be known for one.
  const isOfValue = sentence.hasSecretIn(rest) || sentence.values.some(({ text }) => hasWords(text, word));
  const isData = isOfValue || (beside !== undefined && !beside.includes(withWord));
  // In a script without spaces, only the next letter shows where a name ends.
  if (signs === '' && isData && !isOfValue) return [...word].at(side === 'before' ? -1 : 0) ?? '';
  const showsEnd = isOfValue || !mayGoOn(mark) || signsBeyond(rest, side) !== undefined;
  return signs.trim() !== '' || (isData && showsEnd) ? signs : withWord;
}

/** A space does not show where a name ends. A number or a small letter beyond it does: "Ann Lee 3 days" is not Ann Lee Smith's. */
function signsBeyond(rest: string, side: 'before' | 'after'): string | undefined {
  if (side === 'before') return /\d $/.test(rest) ? DIGITS : undefined;
  if (/^ \d/.test(rest)) return DIGITS;
  return /^ [a-z]/.test(rest) ? DIGITS + UPPER.toLowerCase() : undefined;
}

/** A code or an address is whole in one word, and no longer name begins with it. */
const mayGoOn = ({ text, isTelling }: Mark) => isTelling && !/^\S*[\d@]\S*$/.test(text);

/**
 * The test for one side of a mark that only a space sets off. `rest` is the XPath of the text beyond that space. Beside
 * another value, whose words cannot be locked, it must have as many words as today.
 */
function endTest(mark: Mark, today: string, rest: string, side: 'before' | 'after'): string {
  const signs = signsBeyond(today, side);
  const nearest = `substring(${rest}, ${side === 'before' ? `string-length(${rest})` : 1}, 1)`;
  if (signs) return ` and contains("${signs}", ${nearest})`;
  const spaces = today.trim().split(' ').length - 1;
  return mayGoOn(mark)
    ? ` and string-length(${rest})-string-length(translate(${rest}, " ", ""))=${spaces}`
    : '';
}

function testAt({ part, before, after, hasOtherCase }: Spot, mark: Mark, sentence: Sentence): string {
  const [left, right] = [
    edgeOf(mark, before, 'before', part, sentence),
    edgeOf(mark, after, 'after', part, sentence),
  ];
  const [isAtStart, isAtEnd] = [left === before, right === after];
  const fold = (text: string) =>
    hasOtherCase ? `translate(${text}, "${UPPER}", "${UPPER.toLowerCase()}")` : text;
  const own = fold(`normalize-space(${part.takesNext ? 'concat(., " ", following-sibling::*[1])' : ''})`);
  const wanted = (end = '') => {
    const [lead, rest] = [asTemplate(left), `${mark.template}${asTemplate(right)}${end}`];
    // A dollar sign right before a reference would escape it.
    return fold(lead.endsWith('$') ? `concat("${lead}", "${rest}")` : `"${lead}${rest}"`);
  };
  const beyond =
    (left === ' ' ? endTest(mark, before, `substring-before(${own}, ${wanted()})`, 'before') : '') +
    (right === ' ' ? endTest(mark, after, `substring-after(${own}, ${wanted()})`, 'after') : '');
  if (isAtStart) return isAtEnd ? `${own}=${wanted()}` : `starts-with(${own}, ${wanted()})${beyond}`;
  // XPath 1.0 has no `ends-with`.
  return (
    (isAtEnd ? `contains(concat(${own}, "¶"), ${wanted('¶')})` : `contains(${own}, ${wanted()})`) + beyond
  );
}

/** The test that a part has the same number, whatever unit and separators it has today. Undefined if it has not. */
export function amountTest(
  part: Part,
  { text, template }: Pick<Mark, 'text' | 'template'>,
): string | undefined {
  const [, whole, point, fraction = ''] =
    /^[^\d.,"-]*(\d{1,3}(?:[.,'’\s]\d{3})+|[1-9]\d*|0)(?:([.,])(\d\d?))?[^\d.,"-]*$/.exec(part.text) ?? [];
  if (!whole || part.takesNext || !/^\d+(\.\d+)?$/.test(text)) return undefined;
  if (Number(`${whole.replace(/\D/g, '')}.${fraction}`) !== Number(text)) return undefined;
  const decimal = point ?? (whole.includes('.') ? ',' : '.');
  const others = new Set(`${part.text}.,`.replace(/\d/g, '').replaceAll(decimal, ''));
  const signs = asTemplate(decimal + [...others].join(''));
  return `number(translate(normalize-space(), "${signs}", "."))=number("${template}")`;
}

export interface PartTest {
  part: Part;
  test: string;
}

/** A sign of sorting or a count may come and go, but "Name" must not be found in "Manager Name" or "Name of manager". */
function headerTest({ text, run, words, others }: Header, sentence: Sentence): string {
  const lead = text.indexOf(words) + SORT_SIGN_LENGTH;
  // Only its whole text tells "Approver 1" from "Approver 2".
  if (others.some((other) => other.slice(0, lead + words.length).includes(words)))
    return `translate(normalize-space(), '"', "")="${sentence.typed(text.replaceAll('"', ''))}"`;
  const wanted = `"${sentence.typed(words)}"`;
  const tail =
    run.slice(run.indexOf(words) + words.length).replace(/\(.*|[\d ]/g, '').length + SORT_SIGN_LENGTH;
  const after = `substring-before(concat(substring-after(normalize-space(), ${wanted}), "("), "(")`;
  const hasEnd = `contains(normalize-space(), ${wanted}) and string-length(translate(${after}, "${DIGITS} ", ""))<=${tail}`;
  return `string-length(substring-before(normalize-space(), ${wanted}))<=${lead} and descendant-or-self::node()[${hasEnd}]`;
}

/** Headers come last: each takes a pass over the table, so only rows that have all the marks should get that far. */
export function predicatesOf(tests: PartTest[], sentence: Sentence): string {
  const headers = tests
    .flatMap(({ part }) => part.headers ?? [])
    // The first words of a secret would no longer be known for one.
    .filter(({ text }) => !sentence.hasSecretIn(text))
    .map((header) => `[${header.xpath}[${headerTest(header, sentence)}]]`);
  return [...tests.map(({ part, test }) => `[${part.xpath}[${test}]]`), ...new Set(headers)].join('');
}

/** None if no part has the mark. */
export function markTests(parts: Part[], mark: Mark, sentence: Sentence): PartTest[] {
  if (mark.isAmount)
    return parts.flatMap((part) => {
      const test = amountTest(part, mark);
      return test ? { part, test } : [];
    });
  const spots = parts.flatMap((part) => (part.text.includes('"') ? [] : (spotIn(part, mark.text) ?? [])));
  const inOneCell = spots.filter(({ part }) => !part.takesNext);
  const ranked = (inOneCell.length > 0 ? inOneCell : spots).toSorted(
    (a, b) => a.part.text.length - b.part.text.length,
  );
  // Nothing shows which of two equal cells is meant, so both count.
  const equal = ranked.filter(({ part }) => part.text === ranked[0]?.part.text);
  const outermost = equal.filter(
    ({ part }) => !equal.some((other) => part.xpath.startsWith(`${other.part.xpath}/`)),
  );
  // Chance may have put a short value in one of its places, so all of them count.
  const used = isShortValue(mark) ? ranked : outermost;
  return used.map((spot) => ({ part: spot.part, test: testAt(spot, mark, sentence) }));
}

import type { Evidence } from '../core/verdict.js';
import { vocabulary } from '../core/words/index.js';

// Scripts written without spaces, in which a quote may start and end anywhere.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]`;
const WORD = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}]\p{M}*)`;
const NUMERAL = vocabulary.pattern('numeral');

/** What may stand before and after a place for it to be inside a word or a number. */
const INSIDE = [
  [WORD, `["_-]?${WORD}`],
  [`${WORD}["_-]`, WORD],
  [String.raw`\d`, String.raw`[.,:/\u00a0\u202f]\d|${NUMERAL}`],
  [String.raw`\d[.,:/\u00a0\u202f]`, String.raw`\d`],
  [String.raw`-\p{Sc}?|(?<![\p{L}\p{N}])\.`, String.raw`\p{Sc}?\d`],
  [NUMERAL, NUMERAL],
].map(([before, after]) => `(?<=${before})(?=${after})`);
const IS_INSIDE = new RegExp(INSIDE.join('|'), 'uy');

// A space counts only where closing it up would make another word or number.
const IDLE_SPACE = new RegExp(String.raw`(?<!${WORD}|\d[.,]) | (?!${WORD})|(?<=[.,]) (?!\d)`, 'uy');

/** About two words, five digits or four Chinese characters. */
const LEAST_WEIGHT = 10;

/**
 * The evidence's own words for what a model quoted, if they are there and mean something.
 * Spacing, case, quote style and full-width forms may differ. Words and digits may not.
 */
export function findQuote(offered: string, evidence: Evidence[]): string | undefined {
  // Models wrap a quote in marks of their own, and end it with a full stop.
  const bare = offered.replace(/^(?:[\s"'`“‘«「…]|\.{3})+|[\s"'`”’»」….。]+$/g, '');
  for (const { text } of evidence) {
    const folded = fold(text);
    const found = search(fold(offered).text, text, folded) ?? search(fold(bare).text, text, folded);
    if (found) return found;
  }
  return undefined;
}

/** Text in the form that is compared. Each of its code units has the span that it came from. */
interface Folded {
  text: string;
  starts: number[];
  ends: number[];
}

function search(needle: string, original: string, { text, starts, ends }: Folded): string | undefined {
  if (!needle) return undefined;
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) {
    const start = starts[at] ?? 0;
    const end = ends[at + needle.length - 1] ?? 0;
    if (cutsWord(original, start) || cutsWord(original, end)) continue;
    const weight = weigh(needle);
    const isEverything = needle === text;
    const least = isEverything ? 1 : isWholeLine(original, start, end) ? 2 : LEAST_WEIGHT;
    if (weight >= least) return original.slice(start, end);
  }
  return undefined;
}

function fold(original: string): Folded {
  let spaced = '';
  const spans: [number, number][] = [];
  for (const { 0: piece, index } of original.matchAll(/[\s|][\s|\p{Cf}]*|\P{M}[\p{M}\uff9e\uff9f]*/gu)) {
    // Models write a table's cells with bars between them.
    const plain = /^[\s|]/.test(piece) ? ' ' : plainForm(piece);
    spaced += plain;
    for (let unit = 0; unit < plain.length; unit++) spans.push([index, index + piece.length]);
  }
  const folded: Folded = { text: '', starts: [], ends: [] };
  for (const [at, [start, end]] of spans.entries()) {
    if (spaced[at] === ' ' && matchesAt(IDLE_SPACE, spaced, at)) continue;
    folded.text += spaced[at];
    folded.starts.push(start);
    folded.ends.push(end);
  }
  return folded;
}

/** Not NFKC throughout, which would make 10² into 102. */
function plainForm(text: string): string {
  return text
    .replace(/[\uff00-\uffef\ufb00-\ufb06…]+/g, (wide) => wide.normalize('NFKC'))
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\p{Quotation_Mark}`]/gu, '"')
    .replace(/\p{Dash}/gu, '-')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replaceAll('。', '.')
    .replaceAll('、', ',')
    .replaceAll('ς', 'σ');
}

function cutsWord(text: string, at: number): boolean {
  // Chinese punctuation and long dashes stand between words with no space, so they must not pass for joiners.
  const near = (from: number, to: number) => plainForm(text.slice(from, to).replace(/[，、。：—–“”"]/g, ' '));
  const before = near(Math.max(0, at - 4), at);
  return matchesAt(IS_INSIDE, before + near(at, at + 4), before.length);
}

function isWholeLine(text: string, start: number, end: number): boolean {
  // Ticks, bullets and a closing full stop are not words.
  return (
    matchesAt(/(?<=^[^\p{L}\p{N}\n]{0,40})/muy, text, start) &&
    matchesAt(/[^\p{L}\p{N}\n]{0,40}$/muy, text, end)
  );
}

function weigh(text: string): number {
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  const syllables = count(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu);
  return (
    count(/\p{L}/gu) + syllables * 1.5 + count(/\p{N}/gu) * 2 + count(/\p{Sc}(?=\d)|(?<=\d)[\p{Sc}%]/gu) * 2
  );
}

function matchesAt(sticky: RegExp, text: string, at: number): boolean {
  sticky.lastIndex = at;
  return sticky.test(text);
}

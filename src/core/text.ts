import { SMALL_DIGIT } from './values/digits.js';

/** Marks of direction, and of where a line may break. Joiners are not among them: they change what is drawn. */
const INVISIBLE = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff]/g;
const SMALL_AFTER_DIGIT = new RegExp(`(\\d)(${SMALL_DIGIT})`, 'g');
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE, '');
}

/** For comparing: also without joiners and variation selectors, which nobody types alike. */
export function withoutIgnorable(text: string): string {
  return text.replace(/\p{Default_Ignorable_Code_Point}/gu, '');
}

export function collapseSpaces(text: string): string {
  return withoutInvisible(text).replace(/\s+/g, ' ').trim();
}

export function isBlank(text: string): boolean {
  return collapseSpaces(text) === '';
}

/** Evens out spacing, quote style and full-width forms. Case is kept. */
function plain(text: string): string {
  const even = withoutIgnorable(text).replace(SMALL_AFTER_DIGIT, '$1 $2').normalize('NFKC');
  return collapseSpaces(even.replace(/[‘’‚‛`"“”„«»「」]/g, "'"));
}

/** Equal for two ways of writing one control's name. */
export function nameKey(name: string): string {
  const key = plain(name).toLowerCase().replaceAll(' ', '');
  return key.replace(/(?:[:*]|\.\.\.){1,4}$/, '') || key;
}

/** A name without the code or translation that follows it: `Shanghai` for `Shanghai (SHA)` or `Shanghai 上海`. */
export function withoutGloss(name: string): string {
  const bare = plain(name).replace(/ ?\([^()]*\)$/, '');
  const [first = '', ...rest] = bare.split(' ');
  const end = rest.findIndex(
    (word) => UNSPACED_SCRIPT.test(word) !== UNSPACED_SCRIPT.test(first) && !/\d/.test(word),
  );
  return [first, ...(end < 0 ? rest : rest.slice(0, end))].join(' ');
}

const isLetter = (char: string) => /\p{L}/u.test(char) && !UNSPACED_SCRIPT.test(char);

// The two sides of a cut, each a few characters long.
const splitsNumber = (left: string, right: string) =>
  (/\p{Nd}$/u.test(left) && /^[.,٫٬]?\p{Nd}/u.test(right)) ||
  (/\p{Nd}[.,٫٬]$/u.test(left) && /^\p{Nd}/u.test(right));

function splitsWord(left: string, right: string): boolean {
  const [before, after] = [left.slice(-1), right.slice(0, 1)];
  return (isLetter(before) || /\d/.test(before)) && (isLetter(after) || /\d/.test(after));
}

function splitsLetters(left: string, right: string): boolean {
  const isHump = /\p{Ll}$/u.test(left) && /^\p{Lu}/u.test(right);
  return isLetter(left.slice(-1)) && isLetter(right.slice(0, 1)) && !isHump;
}

type Cut = (left: string, right: string) => boolean;

function occurs(text: string, part: string, badStart: Cut, badEnd: Cut): boolean {
  const [haystack, needle] = [plain(text), plain(part)];
  if (needle === '') return false;
  const sides = (at: number) =>
    [haystack.slice(Math.max(0, at - 2), at), haystack.slice(at, at + 2)] as const;
  for (const match of haystack.matchAll(new RegExp(`(?=(${escapeRegex(needle)}))`, 'giu'))) {
    const [start, end] = [sides(match.index), sides(match.index + (match[1] ?? '').length)];
    if (!splitsNumber(...start) && !splitsNumber(...end) && !badStart(...start) && !badEnd(...end))
      return true;
  }
  return false;
}

/** `INV-1` is not in `INV-10`, nor `Ann` in `Anna`. Case is ignored. */
export function hasWords(text: string, words: string): boolean {
  return occurs(text, words, splitsWord, splitsWord);
}

/** Like `hasWords`, but the last word may go on: `error` is in `errors`, `paid` is not in `unpaid`. */
export function hasPhrase(text: string, phrase: string): boolean {
  return occurs(text, phrase, splitsLetters, () => false);
}

/** Exactly this part, but not cut out of a longer number: `100` is in `$100.00`, and not in `1000`. */
export function hasPart(text: string, part: string): boolean {
  for (let at = text.indexOf(part); at >= 0 && part !== ''; at = text.indexOf(part, at + 1)) {
    const end = at + part.length;
    const rest = text.slice(end, end + 4).replace(/^[.,]00?(?!\d)/, ' ');
    if (!splitsNumber(text.slice(Math.max(0, at - 2), at), part) && !splitsNumber(part.slice(-2), rest))
      return true;
  }
  return false;
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** One line of at most `length` characters. A cut is marked with `…`, which redaction relies on. */
export function clip(text: string, length = 200): string {
  const line = collapseSpaces(text);
  return line.length <= length ? line : `${line.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function quoted(text: string, length?: number): string {
  return `"${clip(text, length)}"`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** The words before a name's first number or, if there are none, after its last. */
export function wordsBesideNumber(name: string): string {
  return (/^\D*\p{L}/u.exec(name) ?? /\p{L}\D*$/u.exec(name))?.[0] ?? '';
}

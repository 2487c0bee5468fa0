// When two names of a control say the same thing.
import { PAGE_LANGUAGES, pageVocabulary } from '../words/index.js';

let rules: ReturnType<typeof buildRules> | undefined;

/** Built on first use, as this file is loaded into every frame. */
function buildRules() {
  const lines = PAGE_LANGUAGES.flatMap(({ synonyms = [] }) => synonyms).map((line) => line.split('|'));
  const firstOf = new Map(lines.flatMap((line) => line.map((phrase) => [phrase, line[0] ?? phrase])));
  const longestFirst = [...firstOf.keys()].sort((a, b) => b.length - a.length);
  const phrases = new RegExp(`(?<=^| )(?:${longestFirst.join('|')})(?= |$)`, 'g');
  return { firstOf, phrases, filler: new RegExp(pageVocabulary.pattern('filler'), 'g') };
}

/** The words of a text in lower case. Signs such as `+` and `→` count only where there is nothing else. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKC').toLowerCase();
  return (
    plain.match(/(?:(?<![\p{L}\p{N}])[-+−](?=\d))?[\p{L}\p{M}\p{N}]+(?:\+\+?|#)?|[$€£¥%]/gu) ??
    plain.match(/\S/gu) ??
    []
  );
}

/** A count in brackets and a shortcut's hint are no part of a name. */
export function bareName(name: string): string {
  return name.replace(/\s*(?:\(\d+\+?\)|\[(?:alt|ctrl)[^\]]*\])\s*$/i, '') || name;
}

/** Equal for "Log in" and "Sign in", or "Email" and "Your e-mail address"; not for "Save" and "Save draft". */
export function meaningOf(name: string): string {
  rules ??= buildRules();
  const { firstOf, phrases, filler } = rules;
  const text = wordsOf(bareName(name))
    .join(' ')
    .replace(phrases, (phrase) => firstOf.get(phrase) ?? phrase);
  return text.replace(filler, '').trim() || text;
}

const VOLATILE = [
  /\d:\d\d|\d[/.]\d\d?[/.]\d\d|\d{4}[-/.]\d\d?[-/.]\d/,
  /\d{9}|\d\.\d{4}|\b(?=[a-z]*\d+[a-z]+\d)[a-z\d]{6,}\b|[a-z\d]{24}/i,
];

/** Whether a text holds a time, a date or a made-up token, and so is likely to change. */
export function isVolatile(text: string): boolean {
  return pageVocabulary.has('changingTime', text) || VOLATILE.some((pattern) => pattern.test(text));
}

// When two names of a control say the same thing.
import { LANGUAGES, PAGE_LANGUAGES, pageVocabulary } from '../words/index.js';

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

// What a control's name says that it will do.

/** A control with one of these actions is never chosen unless the wanted name has it too. */
const RISKY = ['abandon', 'destroy', 'spend', 'publish', 'draft', 'all', 'logout'];

export function actionsOf(name: string): string[] {
  const meaning = meaningOf(name);
  const says = (word: string) => (/^\w/.test(word) ? meaning.split(' ') : meaning).includes(word);
  const named = LANGUAGES.flatMap(({ actions = {} }) => Object.entries(actions)).filter(([, words]) =>
    words.split(' ').some(says),
  );
  return [...new Set(named.map(([action]) => action))];
}

/** Whether a control called `found` clearly does something other than one called `wanted`. It overrules the model. */
export function isDifferentAction(wanted: string, found: string): boolean {
  const [asked, offered] = [actionsOf(wanted), actionsOf(found)];
  if (offered.some((action) => RISKY.includes(action) && !asked.includes(action))) return true;
  const isPlainCommit = (actions: string[]) => actions.join() === 'commit';
  if (asked.length === 0 || offered.length === 0 || asked.some((action) => offered.includes(action)))
    return false;
  // A form's "Create" or "Sign in" may well have become its "Submit".
  return asked.some((action) => RISKY.includes(action)) || !(isPlainCommit(asked) || isPlainCommit(offered));
}

/** Prefixes that frameworks put on the ids and classes that they make up. */
const GENERATED =
  /^(?:css|sc|jss|jsx|svelte|emotion|styled|makeStyles|ember|ext|yui|gwt|radix|headlessui|react-aria|rc|cdk|ng|ooui|el-id|v)[-_\d]|^_/;

function looksRandom(part: string): boolean {
  if (/\d/.test(part)) return !/^[a-z]+\d$/i.test(part);
  const humps = part.match(/[a-z][A-Z]|[A-Z]{2}(?=[a-z])/g)?.length ?? 0;
  return humps * 3.5 > part.length || (part.length > 4 && !/[aeiouy]/i.test(part));
}

/** Whether a person seems to have chosen this id or class. A counter or a hash may name something else tomorrow. */
export function isStableName(name: string): boolean {
  return /^[a-z][\w-]{0,59}$/i.test(name) && !GENERATED.test(name) && !name.split(/[-_]+/).some(looksRandom);
}

import { vocabulary } from '../words/index.js';

const PASSWORD = new RegExp(
  String.raw`(${vocabulary.pattern('password')}|${vocabulary.pattern('passwordShort')})([\W_]*(${vocabulary.pattern('passwordSuffix')}|\d))?[\s"'\]:：*]*$`,
  'i',
);

/** Whether a field, a var or a column is called so that its value is a password, and not just about one. */
export function isPasswordName(name: string): boolean {
  return PASSWORD.test(name);
}

/** Broader than `isPasswordName`: the word may be anywhere in the name. */
export function mentionsPassword(name: string): boolean {
  return vocabulary.has('password', name);
}

/** Broader still: "pass" is enough. */
export function hintsAtPassword(text: string): boolean {
  return vocabulary.has('passwordHint', text);
}

/** Local servers are given keys such as `ollama`, which are also words on pages. */
export function isRealKey(key = ''): boolean {
  return key.length >= 9;
}

// When two names of a control say the same thing.

/** Each line's phrases are read as its first. */
const SYNONYMS = [
  'login|log in|log on|logon|sign in|signin|sign on',
  'logout|log out|log off|sign out|signout',
  'register|sign up|signup|create an account|create account',
  'email|e mail address|email address|e mail',
  'username|user name',
  'phone|phone number|telephone number|telephone',
  'postcode|post code|postal code|zip code|zip',
  'firstname|first name|given name',
  'lastname|last name|family name|surname',
  'checkout|proceed to checkout|check out',
  'save|save changes',
  'delete|remove|destroy|trash',
  'cart|shopping cart|basket',
  'settings|preferences',
  'quantity|qty',
  'next|continue|next page|next step',
  'previous|prev|previous page',
  '登录|登入|登陆',
].map((line) => line.split('|'));

const FIRST_OF = new Map(SYNONYMS.flatMap((line) => line.map((phrase) => [phrase, line[0] ?? phrase])));
const PHRASES = new RegExp(
  `(?<=^| )(?:${[...FIRST_OF.keys()].sort((a, b) => b.length - a.length).join('|')})(?= |$)`,
  'g',
);
/** Words that add nothing to a name, unless they are all of it. */
const FILLER =
  /^(?:please )?(?:enter|view|go to) |(?<=^| )(?:an? |(?:the|your|my|this|please|here|now|required|optional)(?: |$))/g;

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
  const text = wordsOf(bareName(name))
    .join(' ')
    .replace(PHRASES, (phrase) => FIRST_OF.get(phrase) ?? phrase);
  return text.replace(FILLER, '').trim() || text;
}

const VOLATILE = [
  /\d:\d\d|\d{4}[-/.年]\d\d?[-/.月]\d|\d[/.]\d\d?[/.]\d\d/,
  /\b(?:ago|just now|yesterday)\b|\d ?(?:ms|secs?|seconds?|mins?|minutes?)\b|[秒钟时天]前/i,
  /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d/i,
  /\d{9}|\d\.\d{4}|\b(?=[a-z]*\d+[a-z]+\d)[a-z\d]{6,}\b|[a-z\d]{24}/i,
];

/** Whether a text holds a time, a date or a made-up token, and so will be another tomorrow. */
export function isVolatile(text: string): boolean {
  return VOLATILE.some((pattern) => pattern.test(text));
}

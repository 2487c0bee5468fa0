import { stripVTControlCharacters } from 'node:util';

/** Control characters except tab and newline, other characters that XML forbids, and bidi overrides. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|\p{Cs}|[\ufffe\uffff\u202a-\u202e\u2066-\u2069]/gu;

/** Removes everything that a terminal or an XML parser would not treat as plain text. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(UNPRINTABLE, '');
}

/** Like `printable`, and also breaks up CI commands: `::error`, `##[group]`, `##vso[…]`. */
export function loggable(text: string): string {
  return printable(text)
    .replace(/^([^\S\n]*):(?=:)/gm, '$1: ')
    .replace(/##(?=\w*\[)/g, '## ');
}

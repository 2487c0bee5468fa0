import { stripVTControlCharacters } from 'node:util';

/** Controls but for tab and newline; what else XML forbids; and the overrides that reorder a line. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|\p{Cs}|[\ufffe\uffff\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal or an XML parser takes as text and nothing more. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(UNPRINTABLE, '');
}

/** As `printable`, and no CI server reads a command in it: `::error`, `##[group]`, `##vso[…]`. */
export function loggable(text: string): string {
  return printable(text)
    .replace(/^([^\S\n]*):(?=:)/gm, '$1: ')
    .replace(/##(?=\w*\[)/g, '## ');
}

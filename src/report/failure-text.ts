import { eastAsianWidth } from 'get-east-asian-width';
import { formatPosition, type Position, type Problem } from '../core/source.js';
import type { Finding } from './findings.js';
import { loggable } from './printable.js';
import { shorten } from './wording.js';

const MAX_VALUE_LENGTH = 1000;

export function describeFinding({ message, expected, actual, judge, at, source }: Finding): string {
  const position = parsePosition(at, source);
  return [
    message,
    labelled('expected', expected),
    labelled('actual', actual),
    labelled('quote', judge?.quote),
    at && `  at ${at}`,
    position?.source && codeFrame(position),
  ]
    .filter(Boolean)
    .join('\n');
}

function labelled(label: string, value: string | undefined): string | undefined {
  if (value === undefined) return undefined;
  const lead = `  ${label}:`.padEnd(12);
  return lead + shorten(value, MAX_VALUE_LENGTH).replaceAll('\n', `\n${' '.repeat(lead.length)}`);
}

/** How much of a long line is kept, in characters before and from the caret. */
const KEPT = { before: 60, after: 60 };

export function formatProblems(problems: Problem[]): string {
  const blocks = problems.map(({ message, at }) =>
    at ? `${formatPosition(at)}: ${message}\n${codeFrame(at)}` : message,
  );
  return loggable(blocks.join('\n\n'));
}

/** The source line, with a caret under the column. */
function codeFrame({ line, column, source }: Position): string {
  const cut = Math.max(0, column - 1 - KEPT.before);
  const before = shown(`${cut ? '…' : ''}${source.slice(cut, column - 1)}`);
  const after = shown(shorten(source.slice(column - 1), KEPT.after + Math.max(0, KEPT.before - column)));
  const gutter = ' '.repeat(String(line).length);
  return `  ${line} | ${before}${after}\n  ${gutter} | ${' '.repeat(columnsOf(before))}^`;
}

/** Parses `file:line:column`. */
export function parsePosition(at: string | undefined, source = ''): Position | undefined {
  const [, file, line, column] = at?.match(/^(.*):(\d+):(\d+)$/) ?? [];
  return file ? { file, line: Number(line), column: Number(column), source } : undefined;
}

/** How wide a terminal draws the text. Accents and joiners take no room. */
function columnsOf(text: string): number {
  const characters = [...text.replace(/[\p{Mn}\p{Cf}]/gu, '')];
  return characters.reduce((sum, character) => sum + eastAsianWidth(character.codePointAt(0) ?? 0), 0);
}

function shown(source: string): string {
  return loggable(source).replaceAll('\t', '  ').replaceAll('\n', '');
}

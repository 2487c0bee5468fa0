import { codeFrame, parsePosition } from './code-frame.js';
import type { Finding } from './findings.js';
import { shorten } from './wording.js';

const LONGEST_VALUE = 1000;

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
  return lead + shorten(value, LONGEST_VALUE).replaceAll('\n', `\n${' '.repeat(lead.length)}`);
}

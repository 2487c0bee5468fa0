// Checks that the text where a secret's key was found really is the secret.
import { FILLER, GAP_RUNS } from './decodings.js';
import type { Span } from './mapped-text.js';

/** Pages collapse white space, a form turns `+` into a space, and a backslash goes with its escape. */
const MAY_BE_LOST = /[+\\]|[^!-~]/;

/**
 * Extends the span over the secret's outer punctuation. Undefined unless the text has all its punctuation in order:
 * markup may add more, but "Test User" is not `test-user`.
 */
export function withPunctuation(text: string, [start, end]: Span, form: string): Span | undefined {
  const chars = form.split('');
  const isKey = (char: string) => !FILLER.test(char);
  const [first, last] = [chars.findIndex(isKey), chars.findLastIndex(isKey)];
  let at = start;
  for (const char of chars.slice(first, last)) {
    if (!isKey(char) && MAY_BE_LOST.test(char)) continue;
    const next = text.indexOf(char, at);
    if (next < 0 || next >= end) return undefined;
    at = next + 1;
  }
  const before = beyond(text, start, chars.slice(0, first).reverse(), -1);
  const after = beyond(text, end - 1, chars.slice(last + 1), 1);
  return before === undefined || after === undefined ? undefined : [before, after + 1];
}

/** The index of the last of these characters, going outwards from `edge`. */
function beyond(text: string, edge: number, marks: string[], step: 1 | -1): number | undefined {
  let reached = edge;
  for (const mark of marks) {
    let at = reached + step;
    while (text[at] !== mark && FILLER.test(text[at] ?? '')) at += step;
    if (text[at] === mark) reached = at;
    else if (!MAY_BE_LOST.test(mark)) return undefined;
  }
  return reached;
}

export function hasMoreGaps(found: string, form: string): boolean {
  const count = (text: string) => text.match(GAP_RUNS)?.length ?? 0;
  return count(found) > count(form);
}

export function standsAlone(text: string, [start, end]: Span, neighbour: RegExp): boolean {
  return !neighbour.test(text[start - 1] ?? '') && !neighbour.test(text[end] ?? '');
}

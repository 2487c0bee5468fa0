// Reads a run's files, any of which may have been cut short or saved by an editor.
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { UsageError } from '../core/errors.js';
import { decodeUnicode, markedEncoding } from '../core/files/encoding.js';
import { type Json, parseJson } from '../core/json.js';

const NEWLINE = 0x0a;

export interface Line {
  /** From 1. */
  number: number;
  /** Byte offsets. */
  start: number;
  end: number;
  /** Undefined if it is not JSON. */
  value?: Json;
  /** It is the last line, and is incomplete. */
  isIncomplete: boolean;
}

/** A file of a run does not hold what taskrun wrote there. */
export class DamagedFileError extends UsageError {
  constructor(place: string, why: string) {
    super(`${place} is damaged: ${why}.`);
  }
}

export function jsonIn(bytes: Buffer): Json | undefined {
  return parseJson((markedEncoding(bytes) ? decodeUnicode(bytes) : bytes.toString()) ?? '');
}

/** Undefined for a file that is missing or is not JSON. */
export function readJson(file: string): Json | undefined {
  return existsSync(file) ? jsonIn(readFileSync(file)) : undefined;
}

/** A line whose value the caller has already. */
export interface KnownLine<T> {
  start: number;
  end: number;
  value: T;
}

/** The lines that are not blank. A missing file has none. */
export async function* readJsonLines(file: string, known?: KnownLine<unknown>): AsyncGenerator<Line> {
  if (!existsSync(file)) return;
  let [number, start] = [0, 0];
  function* lineOf(pieces: Buffer[], isEnded: boolean): Generator<Line> {
    const end = pieces.reduce((sum, { length }) => sum + length, start);
    const isKnown = start === known?.start && end === known.end;
    const bytes = Buffer.concat(isKnown ? [] : pieces);
    const value = isKnown ? (known.value as Json) : jsonIn(bytes);
    const isIncomplete = value === undefined && !isEnded;
    number++;
    if (value !== undefined || bytes.toString().trim()) yield { number, start, end, value, isIncomplete };
    start = end + 1;
  }
  const begun: Buffer[] = [];
  for await (let rest of createReadStream(file) as AsyncIterable<Buffer>) {
    for (let length = rest.indexOf(NEWLINE); length >= 0; length = rest.indexOf(NEWLINE)) {
      yield* lineOf([...begun.splice(0), rest.subarray(0, length)], true);
      rest = rest.subarray(length + 1);
    }
    begun.push(rest);
  }
  yield* lineOf(begun, false);
}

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

/** The lines that are not blank. A missing file has none. */
export async function* readJsonLines(file: string): AsyncGenerator<Line> {
  if (!existsSync(file)) return;
  let [number, start] = [0, 0];
  function* lineOf(bytes: Buffer, isEnded: boolean): Generator<Line> {
    const value = jsonIn(bytes);
    const isIncomplete = value === undefined && !isEnded;
    number++;
    if (value !== undefined || bytes.toString().trim())
      yield { number, start, end: start + bytes.length, value, isIncomplete };
    start += bytes.length + 1;
  }
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 })) {
    rest = Buffer.concat([rest, chunk]);
    for (let length = rest.indexOf(NEWLINE); length >= 0; length = rest.indexOf(NEWLINE)) {
      yield* lineOf(rest.subarray(0, length), true);
      rest = rest.subarray(length + 1);
    }
  }
  yield* lineOf(rest, false);
}

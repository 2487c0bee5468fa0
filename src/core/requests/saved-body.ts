// Turns a response's body into the data that a step saves.
import { TaskError } from '../errors.js';
import { type Json, parseJson } from '../json.js';
import { quoted } from '../text.js';

export const LARGEST_BODY_MB = 20;

export function tooLarge(name: string): TaskError {
  return new TaskError('BAD_VALUE', `The response to ${name} is over the limit of ${LARGEST_BODY_MB} MB.`, {
    isAfterInput: true,
  });
}

/** The data of each server-sent event. One that the stream did not finish is left out, as a browser leaves it out. */
export function eventsIn(stream: string): string[] {
  const events: string[] = [];
  let lines: string[] = [];
  for (const line of stream.split(/\r\n?|\n/).slice(0, -1)) {
    if (line === 'data' || line.startsWith('data:')) lines.push(line.replace(/^data:? ?/, ''));
    if (line !== '' || lines.length === 0) continue;
    events.push(lines.join('\n'));
    lines = [];
  }
  return events;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** An integer that a number cannot hold stays text. Rounded, an id would name another record. */
export function parseExactJson(text: string): Json | undefined {
  const exact = (token: string) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  return parseJson(/\d{16}/.test(text) ? text.replace(STRING_OR_NUMBER, exact) : text);
}

/** `12` in a stream of words is a word. */
const asData = (text: string) => (/^\s*[[{]/.test(text) ? (parseExactJson(text) ?? text) : text);

/** `name` is the request's, for messages. */
export function bodyOf(text: string, type: string, name: string): Json {
  if (type.includes('event-stream')) return eventsIn(text).map(asData);
  if (!type.includes('json') || text.trim() === '') return text;
  const isLines = /ndjson|jsonl|stream\+json/.test(type);
  const values = (isLines ? text.split('\n').filter((line) => line.trim() !== '') : [text]).map(
    parseExactJson,
  );
  if (!values.includes(undefined)) return (isLines ? values : values[0]) as Json;
  throw new TaskError(
    'BAD_VALUE',
    `The response to ${name} says that it is JSON, but is not: ${quoted(text, 120)}`,
    { isAfterInput: true },
  );
}

export async function decodeBody(bytes: Buffer, type: string): Promise<string> {
  const [, charset = 'utf-8'] = /charset="?([\w-]+)/i.exec(type) ?? [];
  const { default: iconv } = await import('iconv-lite');
  return iconv.decode(bytes, iconv.encodingExists(charset) ? charset : 'utf-8');
}

/** Without the cookies, which are the login. */
export function savedHeaders({
  'set-cookie': _cookies,
  ...rest
}: Record<string, string>): Record<string, string> {
  return rest;
}

import { isDeepStrictEqual } from 'node:util';
import { isRecord, type JsonObject, parseJson } from '../core/json.js';
import { ModelError } from './errors.js';

const THINKING = '(?:think|thinking|thought|reasoning)';
const LANDMARK = new RegExp(String.raw`<${THINKING}>|</${THINKING}>|\{(?=\s*["'])`, 'gi');
const JSON_TOKEN = /("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/gs;

/** The one answer that a reply gives, past any thinking, fences and chat. Throws `ModelError` otherwise. */
export function readAnswer<T>(reply: string, read: (json: JsonObject) => T | undefined): T {
  if (!reply.trim()) throw new ModelError('unusable', 'sent a blank reply.');
  const [first, ...others] = objectsIn(reply)
    .map(read)
    .filter((answer) => answer !== undefined);
  if (first === undefined)
    throw new ModelError('unusable', `did not reply with the JSON asked for: ${reply.trim()}`);
  if (others.some((other) => !isDeepStrictEqual(other, first))) {
    throw new ModelError('unusable', 'gave several answers that differ.');
  }
  return first;
}

/** Tags inside a JSON string are the page's words, so objects are stepped over whole. */
function objectsIn(reply: string): JsonObject[] {
  const landmarks = new RegExp(LANDMARK);
  let objects: JsonObject[] = [];
  let error: ModelError | undefined;
  for (let match = landmarks.exec(reply); match; match = landmarks.exec(reply)) {
    if (match[0].startsWith('</')) {
      // All before this was thinking, even with no opening tag: some chat templates supply that.
      objects = [];
      error = undefined;
    } else if (match[0] !== '{') {
      error = new ModelError('cutOff', 'was cut off while thinking. Raise model.maxTokens in the config.');
    } else if (!error) {
      const found = objectAt(reply.slice(match.index));
      if (found) {
        objects.push(found.object);
        landmarks.lastIndex = match.index + found.length;
      } else {
        error = new ModelError(
          'unusable',
          `sent JSON that is broken or says two things: ${reply.slice(match.index)}`,
        );
      }
    }
  }
  if (error) throw error;
  return objects;
}

/** The object that `text` starts with, unless it is unfinished, malformed or repeats a key. */
function objectAt(text: string): { object: JsonObject; length: number } | undefined {
  let depth = 0;
  let keys = 0;
  for (const token of text.matchAll(JSON_TOKEN)) {
    if (token[2] && depth === 1) keys++;
    if (token[0] === '{') depth++;
    if (token[0] !== '}' || --depth > 0) continue;
    const length = token.index + 1;
    const object = parseJson(text.slice(0, length).replace(JSON_TOKEN, escapeBreaks));
    return isRecord(object) && Object.keys(object).length === keys ? { object, length } : undefined;
  }
  return undefined;
}

/** Small models copy a page's line breaks and tabs into a string as they are. */
function escapeBreaks(token: string): string {
  return token.replace(/[\t\n\r]/g, (character) => JSON.stringify(character).slice(1, -1));
}

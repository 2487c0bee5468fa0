// A task's data goes into several files, and may be a whole download. It is turned into JSON only once.

import type { Json, JsonObject } from '../core/json.js';
import { isRecord } from '../core/json.js';

const encoded = new WeakMap<JsonObject, Buffer[]>();
const ITEMS_PER_PIECE = 5000;

const isLongList = (value: unknown): value is Json[] =>
  Array.isArray(value) && value.length > ITEMS_PER_PIECE;
const holdsLongList = (value: unknown): boolean =>
  isLongList(value) || (isRecord(value) && Object.values(value).some(holdsLongList));

/** One text of a long list would be in memory two or three times over. */
function* textsOf(value: Json): Generator<string> {
  if (isLongList(value)) {
    for (let start = 0; start < value.length; start += ITEMS_PER_PIECE)
      yield (start === 0 ? '[' : ',') +
        JSON.stringify(value.slice(start, start + ITEMS_PER_PIECE)).slice(1, -1);
    yield ']';
  } else if (isRecord(value) && holdsLongList(value)) {
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    for (const [index, [key, item]] of entries.entries()) {
      yield `${index === 0 ? '{' : ','}${JSON.stringify(key)}:`;
      yield* textsOf(item);
    }
    yield '}';
  } else yield JSON.stringify(value);
}

/** The pieces of what `JSON.stringify` gives for a finished result, or for its line of data, and then `ending`. */
export function jsonPieces(owner: { data: JsonObject }, ending: string): Buffer[] {
  const data = encoded.get(owner.data) ?? Array.from(textsOf(owner.data), (text) => Buffer.from(text));
  encoded.set(owner.data, data);
  const entries = Object.entries(owner);
  const at = entries.findIndex(([key]) => key === 'data');
  const around = (part: [string, unknown][]) => JSON.stringify({ ...Object.fromEntries(part), data: 0 });
  const before = around(entries.slice(0, at)).slice(0, -'0}'.length);
  const after = around(entries.slice(at)).slice('{"data":0'.length);
  return [Buffer.from(before), ...data, Buffer.from(after + ending)];
}

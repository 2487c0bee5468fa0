// The start of a task's data, for a page that cannot hold all of it.
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import { shorten } from './wording.js';

/** A text up to this length is never cut. */
const SHORT = 200;

/** About `size` characters of JSON at most. Undefined if nothing had to be left out. */
export function excerptOf(data: JsonObject, size: number): JsonObject | undefined {
  let isCut = false;
  const isLarge = (value: Json) =>
    typeof value === 'string' ? value.length > SHORT : typeof value === 'object';

  /** The first items, until their room is used. */
  function leading<T>(items: T[], room: number, cutItem: (item: T, left: number) => T): T[] {
    const kept: T[] = [];
    let used = 0;
    for (const item of items) {
      if (used >= room) break;
      const part = cutItem(item, room);
      kept.push(part);
      used += JSON.stringify(part ?? null).length + 1;
    }
    isCut ||= kept.length < items.length;
    return kept;
  }

  function cut(value: Json, room: number): Json {
    if (typeof value === 'string') {
      const text = shorten(value, Math.max(SHORT, Math.floor(room)));
      isCut ||= text !== value;
      return text;
    }
    if (Array.isArray(value)) return leading(value, Math.max(SHORT, room), cut);
    if (!isRecord(value)) return value;
    // Large fields share the room, so that the first does not push out the others.
    const share = room / Math.max(1, Object.values(value).filter(isLarge).length);
    const cutField = ([name, item]: [string, Json]): [string, Json] => [name, cut(item, share)];
    return Object.fromEntries(leading(Object.entries(value), Math.max(size, room) * 3, cutField));
  }

  const excerpt = cut(data, size) as JsonObject;
  return isCut ? excerpt : undefined;
}

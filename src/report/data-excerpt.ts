// The start of a task's data, for a page that cannot hold all of it.
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import { shorten } from './wording.js';

/** A text up to this length is never cut. */
const SHORT = 200;
const MAX_FIELDS = 1000;

const sizeOf = (value: Json) => JSON.stringify(value ?? null).length + 1;

function isLarge(value: Json): boolean {
  return typeof value === 'string' ? value.length > SHORT : typeof value === 'object' && value !== null;
}

/** About `size` characters of JSON. Undefined if nothing had to be left out. */
export function excerptOf(data: JsonObject, size: number): JsonObject | undefined {
  let isCut = false;

  function cut(value: Json, room: number): Json {
    if (Array.isArray(value)) return cutList(value, room);
    if (isRecord(value)) return cutRecord(value, room);
    if (typeof value !== 'string' || value.length <= room) return value;
    isCut = true;
    return shorten(value, room);
  }

  function cutList(items: Json[], room: number): Json[] {
    const kept: Json[] = [];
    for (let used = 0; used < room && kept.length < items.length; used += sizeOf(kept.at(-1) ?? null))
      kept.push(cut(items[kept.length] ?? null, room));
    isCut ||= kept.length < items.length;
    return kept;
  }

  /** Small fields are kept. Large ones share the room, so that the first does not push out the others. */
  function cutRecord(record: JsonObject, room: number): JsonObject {
    const fields = Object.entries(record);
    const share = Math.max(
      SHORT,
      Math.floor(room / Math.max(1, Object.values(record).filter(isLarge).length)),
    );
    const kept: [string, Json][] = [];
    let used = 0;
    for (const [name, value] of fields.slice(0, MAX_FIELDS)) {
      if (isLarge(value) && used >= 2 * room) continue;
      const part = cut(value, share);
      kept.push([name, part]);
      used += sizeOf(part);
    }
    isCut ||= kept.length < fields.length;
    return Object.fromEntries(kept);
  }

  const excerpt = cutRecord(data, size);
  return isCut ? excerpt : undefined;
}

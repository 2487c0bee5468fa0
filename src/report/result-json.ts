// A task's data goes into several files, and may be a whole download. It is turned into JSON only once.
import type { JsonObject } from '../core/json.js';

const encoded = new WeakMap<JsonObject, Buffer>();

/** The pieces of what `JSON.stringify` gives for a finished result, or for its line of data, and then `ending`. */
export function jsonPieces(owner: { data: JsonObject }, ending: string): Buffer[] {
  const data = encoded.get(owner.data) ?? Buffer.from(JSON.stringify(owner.data));
  encoded.set(owner.data, data);
  const entries = Object.entries(owner);
  const at = entries.findIndex(([key]) => key === 'data');
  const around = (part: [string, unknown][]) => JSON.stringify({ ...Object.fromEntries(part), data: 0 });
  const before = around(entries.slice(0, at)).slice(0, -'0}'.length);
  const after = around(entries.slice(at)).slice('{"data":0'.length);
  return [Buffer.from(before), data, Buffer.from(after + ending)];
}

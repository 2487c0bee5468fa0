// How the streams that brought a step's answers have ended in passing runs.
import { isRecord, type Json } from '../core/json.js';

/** By the hash of a stream's commonest kind of message: `known` for an end message that taskrun knows, or the hash of the site's own. */
export type StoredEnds = Record<string, string>;

/** A site whose messages are never of the same kind twice must not make the lock grow. */
const MOST_KINDS = 8;

export function isStoredEnds(entry: Json): boolean {
  return isRecord(entry) && Object.values(entry).every((end) => typeof end === 'string');
}

/** What was learnt first stays. */
export function mergeEnds(earlier: StoredEnds, later: StoredEnds): StoredEnds {
  const added = Object.entries(later).filter(([kind]) => !(kind in earlier));
  const kept = [...Object.entries(earlier), ...added].slice(0, MOST_KINDS);
  return Object.fromEntries(kept.sort(([a], [b]) => (a < b ? -1 : 1)));
}

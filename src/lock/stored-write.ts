// That a step has sent a write in passing runs.
import { isRecord, type Json } from '../core/json.js';

/** From the most that later runs are held to, to the least. */
const SENDS = ['at once', 'later', 'sometimes', 'never'] as const;

export type StoredWrite = {
  /** For people who read the lock: the step as written. */
  step: string;
  /** `sometimes` is a step that wrote in one task of a passing run and not in another. `never` is not stored. */
  sends: (typeof SENDS)[number];
};

export function isStoredWrite(entry: Json): boolean {
  return isRecord(entry) && typeof entry.step === 'string' && SENDS.some((each) => each === entry.sends);
}

export function mergeWrites(earlier: StoredWrite, later: StoredWrite): StoredWrite {
  if (earlier.sends === later.sends) return earlier;
  const isAlways = [earlier, later].every(({ sends }) => sends === 'at once' || sends === 'later');
  return { step: later.step, sends: isAlways ? 'later' : 'sometimes' };
}

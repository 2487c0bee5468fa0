import { isRecord, type Json } from '../core/json.js';
import { isStoredFields, mergeFields, type StoredFields } from './stored-fields.js';
import { isStoredPlans, mergePlans, type StoredPlans } from './stored-plans.js';
import { isStoredTarget, mergeTargets, type StoredTarget } from './stored-target.js';

export type StoredVerdict = {
  /** A hash of the claim with its values filled in, and of all that the model was shown. */
  evidence: string;
  answer: 'yes' | 'no';
  /** Who gave it. */
  model?: string;
  /** Where the quote is in the evidence, as `offset+length`. */
  quote?: string;
};

/** What each section keeps under a step's key. */
export interface StepEntries {
  fields: StoredFields;
  plans: StoredPlans;
  streams: StoredEnds;
  targets: StoredTarget;
  /** The name of a step that the model has judged. */
  verified: string;
  writes: StoredWrite;
}

export type StepSection = keyof StepEntries;

export type Sections = { [S in StepSection]: Map<string, StepEntries[S]> } & {
  /** By the claim as written; oldest first. */
  verdicts: Map<string, StoredVerdict[]>;
};

interface Section<T> {
  isEntry(value: Json): boolean;
  /** What to keep when one run learns two things about a step. Without it, the later. */
  merge?(earlier: T, later: T): T;
}

const STEP_SECTIONS: { [S in StepSection]: Section<StepEntries[S]> } = {
  fields: { isEntry: isStoredFields, merge: mergeFields },
  plans: { isEntry: isStoredPlans, merge: mergePlans },
  streams: { isEntry: isStoredEnds, merge: mergeEnds },
  targets: { isEntry: isStoredTarget, merge: mergeTargets },
  verified: { isEntry: (name) => typeof name === 'string' },
  writes: { isEntry: isStoredWrite, merge: mergeWrites },
};

export const STEP_SECTION_NAMES = Object.keys(STEP_SECTIONS) as StepSection[];

/** Every section, in the file's order. */
export const SECTIONS: Record<keyof Sections, Pick<Section<unknown>, 'isEntry'>> = {
  ...STEP_SECTIONS,
  verdicts: { isEntry: (list) => Array.isArray(list) && list.every(isVerdict) },
};

function isVerdict(entry: Json): boolean {
  return (
    isRecord(entry) &&
    typeof entry.evidence === 'string' &&
    (entry.answer === 'yes' || entry.answer === 'no') &&
    [entry.quote, entry.model].every((text) => text === undefined || typeof text === 'string')
  );
}

/** What is to be put in, or taken out of, the sections that are keyed by step. Null takes an entry out. */
export class Changes {
  private readonly sections = new Map<StepSection, Map<string, unknown>>();

  get<S extends StepSection>(section: S, key: string): StepEntries[S] | null | undefined {
    return this.sections.get(section)?.get(key) as StepEntries[S] | null | undefined;
  }

  set<S extends StepSection>(section: S, key: string, entry: StepEntries[S] | null): void {
    const [earlier, { merge }] = [this.get(section, key), STEP_SECTIONS[section]];
    const entries = this.sections.get(section) ?? new Map();
    this.sections.set(section, entries.set(key, earlier && entry && merge ? merge(earlier, entry) : entry));
  }

  add(later: Changes): void {
    for (const [section, entries] of later.sections) {
      for (const key of entries.keys()) this.set(section, key, later.get(section, key) ?? null);
    }
  }

  applyTo(lock: Sections): void {
    for (const [section, entries] of this.sections) {
      const stored: Map<string, unknown> = lock[section];
      for (const [key, entry] of entries) {
        if (entry === null) stored.delete(key);
        else stored.set(key, entry);
      }
    }
  }
}

/** From the strictest requirement on later runs to the weakest. */
const SENDS = ['at once', 'later', 'sometimes', 'never'] as const;

/** Records that a step sent a write in passing runs. */
type StoredWrite = {
  /** For people who read the lock: the step as written. */
  step: string;
  /** `sometimes` is a step that wrote in one task of a passing run and not in another. `never` is not stored. */
  sends: (typeof SENDS)[number];
};

function isStoredWrite(entry: Json): boolean {
  return isRecord(entry) && typeof entry.step === 'string' && SENDS.some((each) => each === entry.sends);
}

function mergeWrites(earlier: StoredWrite, later: StoredWrite): StoredWrite {
  if (earlier.sends === later.sends) return earlier;
  const isAlways = [earlier, later].every(({ sends }) => sends === 'at once' || sends === 'later');
  return { step: later.step, sends: isAlways ? 'later' : 'sometimes' };
}

/**
 * How a step's streams ended in passing runs. The key is the hash of a stream's commonest kind of message.
 * The value is `known` for an end message that taskrun knows, or else the hash of the site's own.
 */
export type StoredEnds = Record<string, string>;

/** A site whose messages are never of the same kind twice must not make the lock grow. */
const MAX_KINDS = 8;

function isStoredEnds(entry: Json): boolean {
  return isRecord(entry) && Object.values(entry).every((end) => typeof end === 'string');
}

/** What was learnt first stays. */
export function mergeEnds(earlier: StoredEnds, later: StoredEnds): StoredEnds {
  const added = Object.entries(later).filter(([kind]) => !(kind in earlier));
  const kept = [...Object.entries(earlier), ...added].slice(0, MAX_KINDS);
  return Object.fromEntries(kept.sort(([a], [b]) => (a < b ? -1 : 1)));
}

// What a lock holds. A section that is keyed by step is one line in `StepEntries` and one in `STEP_SECTIONS`.
import { isRecord, type Json } from '../core/json.js';
import { isStoredPlans, mergePlans, type StoredPlans } from './stored-plans.js';
import { isStoredTarget, mergeTargets, type StoredTarget } from './stored-target.js';
import { isStoredWrite, mergeWrites, type StoredWrite } from './stored-write.js';

export type StoredVerdict = {
  /** A hash of the claim with its values filled in, and of all that the model was shown. */
  evidence: string;
  answer: 'yes' | 'no';
  /** Where the quote is in the evidence, as `offset+length`. */
  quote?: string;
};

/** What each section keeps under a step's key. */
export interface StepEntries {
  plans: StoredPlans;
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

export const STEP_SECTIONS: { [S in StepSection]: Section<StepEntries[S]> } = {
  plans: { isEntry: isStoredPlans, merge: mergePlans },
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
    (entry.quote === undefined || typeof entry.quote === 'string')
  );
}

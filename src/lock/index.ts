export type { Draft } from './draft.js';
export { filled, fingerprintOf, reconcile } from './fingerprint.js';
export { Lock } from './lock.js';
export { choose, isStill, missingValue, otherRow, untold, type Wanted } from './match.js';
export { stepKey } from './spec-contents.js';
export { mergePlans, plannedKey, valuesHash } from './stored-plans.js';
export { type StoredTarget, sharedBy } from './stored-target.js';
export { referencesIn, Values } from './values.js';

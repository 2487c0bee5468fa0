export type { Asked, Draft, Recalled } from './draft.js';
export { Lock } from './lock.js';
export { stepKey } from './spec-contents.js';
export type { StoredTarget } from './stored-target.js';

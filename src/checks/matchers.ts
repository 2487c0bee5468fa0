import type { ReadFields } from '../core/shape.js';
import { BOUND_MATCHERS } from './matchers/bounds.js';
import { CONTENT_MATCHERS } from './matchers/content.js';
import { STRUCTURE_MATCHERS } from './matchers/structure.js';

export { type Outcome, wholeNumber } from './matchers/definition.js';

export const MATCHERS = { ...CONTENT_MATCHERS, ...BOUND_MATCHERS, ...STRUCTURE_MATCHERS };

export type Matchers = ReadFields<typeof MATCHERS>;
export type MatcherName = keyof Matchers;

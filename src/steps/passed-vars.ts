import type { Json } from '../core/json.js';
import { byKind, list, record, textOrEmpty } from '../core/shape.js';

/** The values that a step hands to another file. */
export const passedVars = record(
  byKind<Json>({ scalar: textOrEmpty, list: list(textOrEmpty), map: record(textOrEmpty) }),
);

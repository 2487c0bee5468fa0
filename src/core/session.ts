import type { JsonObject } from './json.js';
import type { Position } from './source.js';
import type { Check, Subflow, Template } from './spec.js';

/** A named login. */
export interface Session {
  name: Template;
  /** The steps that log in. Without them, a person does so with `taskrun login`. */
  login?: Subflow;
  /** For `login`. */
  vars?: JsonObject;
  /** What holds only for someone who is logged in. */
  valid?: Check[];
  /** Where `valid` is checked. Left out, it is the first page that the user opens. */
  url?: Template;
  at: Position;
}

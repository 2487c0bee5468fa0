import type { JsonObject } from './json.js';
import type { Via } from './results.js';
import type { Position } from './source.js';
import type { Template } from './values/template.js';

export interface Check {
  /** The key that names it: `see`, `field`, `verify`… */
  kind: string;
  /** What its definition's shape read. */
  args: unknown;
  at: Position;
}

export interface Step {
  verb: string;
  /** What its definition's shape read. */
  args: unknown;
  at: Position;
  name?: Template;
  if?: Check[];
  /** Its `expect`, then its `verify` as one more check. */
  expect?: Check[];
  optional?: boolean;
  /** In milliseconds. */
  timeout?: number;
  retries?: number;
  /** Set on a step that a model planned, now or in an earlier run. `key` is its name in the lock. */
  planned?: { key: string; via: Via };
}

/** A file brought in by `use`. Its `url`, `extract` and `accept` have become steps. */
export interface Subflow {
  path: string;
  /** Defaults, which the caller's vars override. Every string in them is a template. */
  vars: JsonObject;
  steps: Step[];
}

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

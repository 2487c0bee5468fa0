import type { WrittenEntry } from './target.js';
import type { Template } from './values/template.js';

/** A step that a model worked out, as the lock keeps it. */
export type PlannedStep = {
  do: string;
  on?: WrittenEntry[];
  /** The text, option, key or address. */
  with?: Template;
  /** In place of `with`, for a password that the goal spells out: its `offset+length` there. */
  fromGoal?: string;
  /** Text that appeared after it, and the path that it led to. */
  see?: Template;
  url?: string;
  optional?: true;
  /** The choice rests on the page's data or on the day, so nothing else is kept and the model makes it anew. */
  chosen?: 'each run';
};

export type Plan = {
  /** Values that shaped the plan without showing in it. It serves only tasks whose values have this hash. */
  onlyFor?: { names: string[]; hash: string };
  steps: PlannedStep[];
};

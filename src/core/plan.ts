import type { WrittenEntry } from './target.js';
import type { Template } from './values/template.js';

/** A step that a model worked out, as the lock keeps it. */
export type PlannedStep = {
  do: string;
  /** One of the verb's `variants`, such as a double click. */
  as?: string;
  on?: WrittenEntry[];
  /** The text, option, key or address. */
  with?: Template;
  /** In place of `with`, for a password that the goal spells out: its `offset+length` there. */
  fromGoal?: string;
  /** How the page writes the dates among the step's values, as in `DD/MM/YYYY`. */
  dates?: string;
  /** The names of the values that it reads. */
  fields?: string[];
  /** What it reads is picked by comparing, so the model reads it anew. */
  read?: 'each run';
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
  /** How many of its steps sent a write. A replay that sends fewer fails. */
  writes?: number;
  /** It has no steps, since the sentence only asks to look at the page. */
  onlyLooks?: true;
  /** The sentence asks for data and for no change. */
  onlyReads?: true;
};

/** What the data that a sentence asks for is saved as, unless its step says `save`. */
export const RESULT_NAME = 'found';

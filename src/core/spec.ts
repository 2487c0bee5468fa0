import type { Pacing, Rows } from './batch.js';
import type { BrowserOptions } from './browser-options.js';
import type { Crawl } from './crawl.js';
import type { Confinement } from './files/confinement.js';
import type { JsonObject } from './json.js';
import type { Position } from './source.js';
import type { Check, Step } from './step.js';
import type { Target } from './target.js';
import type { Template } from './values/template.js';

export interface PopupHandler {
  when: Target;
  click: Target;
}

/** Times are in milliseconds. */
export interface Limits {
  step: number;
  task: number;
  /** How many steps the model may plan in one task. */
  steps: number;
  modelCalls: number;
  tokens?: number;
}

/** A spec file with the config, profile and flags already applied. Plain data. */
export interface Spec {
  /** Relative to the working folder, with forward slashes. */
  path: string;
  /** Absolute. */
  file: string;
  /** Where the file starts, for failures that belong to no line. */
  at: Position;
  name: string;
  goal?: { text: Template; at: Position };
  tags: string[];
  baseUrl?: string;
  /** Templates, and lists and mappings of them. They may use secrets, `today`, `task.id` and other vars. */
  vars: JsonObject;
  /** Names of environment variables, its sub-flows' included. */
  secrets: string[];
  /** `url` as a `goto` step, then `steps`, then `extract` as an `extract` step. */
  steps: Step[];
  accept: Check[];
  failIf: Check[];
  /** Its `finally`. */
  cleanup: Step[];
  popups?: PopupHandler[] | 'off';
  output?: { from?: string; file: Template }[];
  /** The hosts, with their ports, of the addresses that are written in it. */
  hosts: string[];
  /** More hosts that the model may go to. */
  allow: string[];
  /** Names of controls that the model may never use. */
  never: string[];
  /** Patterns of requests that never affect the result. Absent when there are none. */
  ignoreRequests?: string[];
  /** One task for each. Without them, one task. */
  rows?: Rows;
  /** Set when the rows are pages that the run finds. */
  crawl?: Crawl;
  pacing: Pacing;
  limits: Limits;
  browser: BrowserOptions;
  /** Set when the service runs it. */
  confinement?: Confinement;
}

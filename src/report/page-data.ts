// What index.html carries for the viewer.
import type { ErrorCode } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { ModelUsage, Shot, Status, TaskResult } from '../core/results.js';
import type { Outcome } from './outcomes.js';

export interface Overview {
  id: string;
  startedAt: string;
  ms: number;
  counts: Record<Status, number>;
  /** Planned tasks that have no result. */
  missing: number;
  /** Why these results are not the whole run. */
  unfinished?: string;
  model: ModelUsage;
  warnings: string[];
}

/** The overview, with what only the HTML report shows. */
export interface PageOverview extends Overview {
  /** The data and output files. Their paths are relative to the run's folder. */
  files: { spec: string; path: string }[];
  /** By spec: the ids of the runs that its tasks' `history` is about. */
  earlierRuns: Record<string, string[]>;
  /** The specs that have rows or data. */
  tables: string[];
}

export type NoticeKind = 'fallback' | 'healed' | 'retried' | 'mocked' | 'flaky';

/** The part of a task's result that the list shows and searches. */
export interface Listing {
  id: string;
  name: string;
  spec: string;
  status: Status;
  ms: number;
  tags: string[];
  notices: NoticeKind[];
  row?: JsonObject;
  repeat?: number;
  /** Only for a repeat. */
  outcome?: Outcome;
  /** A letter for each earlier run, newest first. */
  history?: string;
  /** Why it did not pass. */
  problem?: string;
  code?: ErrorCode;
}

/** The screenshot of a failing step, from when the task last passed. */
export interface LastPass {
  shot: Shot;
  /** The name of the step that it shows. */
  step: string;
  startedAt: string;
  /** The earlier run, or else the repeat of this one. */
  run?: string;
  repeat?: number;
}

export interface TaskData {
  data: JsonObject;
  /** The data is large, and this is only its start. */
  isPartial?: boolean;
  /** Relative to the run's folder. */
  downloads?: string[];
}

export type TaskDetails = Omit<TaskResult, 'data'> & { lastPass?: LastPass };

/**
 * The `data-block` of a script element that holds JSON. Tasks come in batches: the nth `listings`, `results`
 * and `data` blocks describe the same tasks. The viewer decodes the last two only when they are to be shown.
 */
export type BlockKind = 'overview' | 'listings' | 'results' | 'data';

/** The `type` of a block whose JSON is gzipped and in base64. */
export const COMPRESSED_TYPE = 'application/gzip';

// What index.html carries for the viewer.
import type { ErrorCode } from '../core/errors.js';
import type { ModelUsage, Status } from '../core/results.js';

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

export type NoticeKind = 'fallback' | 'healed' | 'retried';

/** The part of a task's result that the list shows and searches. */
export interface Listing {
  id: string;
  name: string;
  spec: string;
  status: Status;
  ms: number;
  tags: string[];
  notices: NoticeKind[];
  row?: string;
  /** Why it did not pass. */
  problem?: string;
  code?: ErrorCode;
}

/**
 * The `data-block` of a script element that holds JSON. Tasks come in batches: the nth `listings` block and
 * the nth `results` block describe the same tasks, and the viewer decodes results only when one is opened.
 */
export type BlockKind = 'overview' | 'listings' | 'results';

/** The `type` of a block whose JSON is gzipped and in base64. */
export const COMPRESSED_TYPE = 'application/gzip';

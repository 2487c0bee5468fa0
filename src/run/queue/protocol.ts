// The messages between a run and its workers. A BullMQ job holds only an id (`ticket`), which the run grants once. So
// the run decides whether a task may start or act, however often the queue delivers the job.

import type { NamedFile } from '../../core/browser-options.js';
import type { PageNews } from '../../core/crawl.js';
import type { RunEvent } from '../../core/events.js';
import { MANIFEST } from '../../core/package.js';
import type { Settings } from '../../core/settings.js';
import type { LockUpdates } from '../../lock/draft.js';
import type { Sections } from '../../lock/sections.js';
import type { Attempt, Task } from '../task/types.js';
import type { Encrypted } from './encryption.js';

/** Every key starts with it, so a Redis user can be limited to these keys. */
export const PREFIX = 'taskrun';
/** The braces keep BullMQ's keys on one node of a cluster. */
export const QUEUE_NAME = '{tasks}';
/** BullMQ's check of the version needs INFO, which a restricted user lacks. */
export const QUEUE_OPTIONS = { prefix: PREFIX, skipVersionCheck: true };
/** The group that all workers belong to. */
export const WORKERS = 'workers';
export const VERSION = MANIFEST.version;

export interface JobData {
  /** The id of the run's message bus. */
  run: string;
  ticket: string;
}

/** Everything that a worker needs for one attempt, except the secrets from its own environment. */
export interface JobInput {
  task: Omit<Task, 'lock' | 'watcher'>;
  settings: Pick<Settings, 'screenshots' | 'verify' | 'frozen' | 'browser' | 'trace' | 'model'>;
  lock: Sections;
  /** Variables to read from the worker's environment, and the rows' secrets after the first `secretsHeld`. */
  secrets?: { names: string[]; ofRows: string[] };
  /** The contents of the spec's client certificates and keys, by `keyOf`. */
  certificates: Map<string, Buffer>;
  /** The spec's baselines, by their file names. */
  baselines: Map<string, Buffer>;
  /** By `uploadKey`. */
  uploads: Map<string, { name: string; content: Buffer }>;
}

/** The same on a worker whose system writes paths another way. */
export const keyOf = ({ folder, written }: NamedFile) => `${folder}\n${written}`;

export interface JobOutput {
  attempt: Attempt;
  lessons?: LockUpdates;
  /** `path` is relative to a run's folder, and `origin` is where the worker had the file. */
  files: { path: string; origin: string; content: Buffer }[];
}

export type WorkerRequest =
  | { type: 'claim'; publicKey: string; version: string; secretsHeld: number }
  | { type: 'start' }
  | { type: 'mark' }
  | { type: 'tell'; news: PageNews };

export type JobMessage =
  WorkerRequest | { type: 'event'; event: RunEvent } | { type: 'end'; delivery: JobOutput };

export type ToRun = { ticket: string; worker: string } & JobMessage;

/** `isDropped` answers news of a crawl's page. */
export type Consent = { type: 'yes'; order?: Encrypted; isDropped?: boolean };

export type ToWorker = { ticket: string } & (Consent | { type: 'stop' });

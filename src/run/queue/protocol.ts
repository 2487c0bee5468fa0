// What a run and its workers say to each other. A job is only a ticket, which the run honours once. So the
// run decides whether a task may start or act, however often the queue delivers its job.

import type { RunEvent } from '../../core/events.js';
import { MANIFEST } from '../../core/package.js';
import type { Settings } from '../../core/settings.js';
import type { Lessons } from '../../lock/draft.js';
import type { Sections } from '../../lock/sections.js';
import type { Attempt } from '../task/attempt.js';
import type { Task } from '../task/types.js';
import type { Sealed } from './seal.js';

/** Every key starts with it, so a user of Redis can be held to them. */
export const PREFIX = 'taskrun';
/** The braces keep BullMQ's keys on one node of a cluster. */
export const QUEUE_NAME = '{tasks}';
/** BullMQ's check of the version needs INFO, which a restricted user lacks. */
export const QUEUE_OPTIONS = { prefix: PREFIX, skipVersionCheck: true };
/** The group of the workers' mailboxes. */
export const WORKERS = 'workers';
export const VERSION = MANIFEST.version;

export interface Ticket {
  /** The run's mailbox. */
  run: string;
  ticket: string;
}

/** All that a worker needs for one attempt, less its own secrets. */
export interface Order {
  task: Omit<Task, 'lock' | 'watcher'>;
  settings: Pick<Settings, 'screenshots' | 'verify' | 'frozen' | 'browser' | 'trace' | 'model'>;
  lock: Sections;
  /** Those of the run's rows that the worker has not been sent before. */
  secrets?: string[];
  /** By `uploadKey`. */
  uploads: Map<string, { name: string; content: Buffer }>;
}

export interface Delivery {
  attempt: Attempt;
  lessons?: Lessons;
  /** `path` is relative to a run's folder, and `origin` is where the worker had the file. */
  files: { path: string; origin: string; content: Buffer }[];
}

export type Question =
  { type: 'claim'; publicKey: string; version: string } | { type: 'start' } | { type: 'mark' };

export type ToRun = { ticket: string; worker: string } & (
  | Question
  | { type: 'event'; event: RunEvent }
  | { type: 'end'; delivery: Delivery }
);

export type ToWorker = { ticket: string } & ({ type: 'yes'; order?: Sealed } | { type: 'stop' });

import type { TaskResult } from '../../core/results.js';
import type { Spec } from '../../core/spec.js';
import type { Lock } from '../../lock/index.js';
import type { Task } from '../task/types.js';
import type { Backlog } from './backlog.js';

/** How long before its turn a task may be sent off to open its page. */
const LEAD_MS = 1000;

/** A task, with how it has fared so far. */
export interface Job {
  task: Task;
  failures: TaskResult[];
  /** How many workers went away with it. */
  losses: number;
  due: number;
}

/** One spec's tasks, and the rules for when the next may start. Times are `performance.now()`. */
export class Lane {
  /** Left out until the spec that its rows come from has ended. */
  backlog?: Backlog;
  /** Why its remaining tasks are skipped. */
  stopped?: string;
  running = 0;
  /** Of the running, those that have not begun yet. */
  starting = 0;
  private readonly waiting: Job[] = [];
  private taken = 0;
  private nextSending = 0;
  private nextStart = 0;
  private pausedUntil = 0;

  constructor(
    readonly spec: Spec,
    readonly lock: Lock,
  ) {}

  get isDone(): boolean {
    return this.backlog?.todo.length === 0 && this.running + this.waiting.length === 0;
  }

  /** Infinity while only the end or the start of a running task can free it. */
  readyAt(workers: number): number {
    const { interval } = this.spec.pacing;
    if (interval && this.starting >= LEAD_MS / interval) return Number.POSITIVE_INFINITY;
    const due = this.hasRoom(workers) ? 0 : (this.waiting[0]?.due ?? Number.POSITIVE_INFINITY);
    return Math.max(due, this.pausedUntil, this.nextSending, this.nextStart - LEAD_MS);
  }

  /** A retry that is due, else a fresh task. With `now` at Infinity, whatever is left. */
  take(now: number): Job | undefined {
    if (this.waiting[0] && this.waiting[0].due <= now) return this.waiting.shift();
    const pending = this.backlog?.todo.shift();
    if (!pending) return undefined;
    const task = { ...pending, spec: this.spec, lock: this.lock, isLaterRow: this.taken++ > 0 };
    return { task, failures: [], losses: 0, due: now };
  }

  /** Drops the fresh tasks, and gives their number. */
  leave(): number {
    if (!this.backlog) return 0;
    const { todo } = this.backlog;
    this.backlog.todo = [];
    todo.close?.();
    return todo.length;
  }

  send(now: number): void {
    this.running++;
    this.starting++;
    this.nextSending = now + (this.spec.pacing.interval ?? 0);
  }

  /** Books the next start, and gives the milliseconds until it. */
  book(now: number): number {
    const start = Math.max(now, this.nextStart);
    this.nextStart = start + (this.spec.pacing.interval ?? 0);
    return start - now;
  }

  get isPaused(): boolean {
    return this.pausedUntil > performance.now();
  }

  /** False if it was paused already. */
  pause(until: number): boolean {
    const wasGoing = !this.isPaused;
    this.pausedUntil = Math.max(this.pausedUntil, until);
    return wasGoing;
  }

  retry(job: Job): void {
    this.waiting.push(job);
    this.waiting.sort((a, b) => a.due - b.due);
  }

  /** A task that waits for its retry keeps its place, so that a site in trouble is not sent the next rows. */
  private hasRoom(workers: number): boolean {
    const places = Math.min(this.spec.pacing.concurrency ?? workers, workers);
    return Boolean(this.backlog?.todo.length) && this.running + this.waiting.length < places;
  }
}

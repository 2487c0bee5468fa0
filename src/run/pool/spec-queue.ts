import type { TaskResult } from '../../core/results.js';
import type { Spec } from '../../core/spec.js';
import { RATE_HEAD_START_MS } from '../../core/waits/run.js';
import type { Lock } from '../../lock/index.js';
import type { Task } from '../task/types.js';
import type { Backlog } from './backlog.js';

const MAX_UNREACHABLE = 5;

/** A task with its earlier attempts. */
export interface Job {
  task: Task;
  failures: TaskResult[];
  /** How many workers died while they had it. */
  lostWorkers: number;
  due: number;
}

/** One spec's tasks, and the rules for when the next may start. Times are `performance.now()`. */
export class SpecQueue {
  /** Undefined until the spec that its rows come from has ended. */
  backlog?: Backlog;
  /** Why its remaining tasks are skipped. */
  stopped?: string;
  /** The least time between two starts. */
  interval: number;
  running = 0;
  /** Running tasks that have not begun their first step. */
  starting = 0;
  private readonly waiting: Job[] = [];
  private taken = 0;
  private nextSend = 0;
  private nextStart = 0;
  private pausedUntil = 0;
  /** The places in the backlog at which a task waits for all before it. */
  private readonly barriers = new Set<number>();
  private unreachable = { site: '', count: 0 };

  constructor(
    readonly spec: Spec,
    readonly lock: Lock,
  ) {
    this.interval = spec.pacing.interval ?? 0;
  }

  get isDone(): boolean {
    return this.backlog?.todo.length === 0 && this.running + this.waiting.length === 0;
  }

  /** How many tasks of the backlog still need a result. */
  get pendingCount(): number {
    return this.backlog ? this.backlog.todo.length + this.backlog.interrupted.length : 0;
  }

  /** When the next task can be sent. Infinity if a running task must start or end first. */
  readyAt(workers: number): number {
    const { interval } = this;
    if (interval && this.starting >= RATE_HEAD_START_MS / interval) return Number.POSITIVE_INFINITY;
    const due = this.hasRoom(workers) ? 0 : (this.waiting[0]?.due ?? Number.POSITIVE_INFINITY);
    return Math.max(due, this.pausedUntil, this.nextSend, this.nextStart - RATE_HEAD_START_MS);
  }

  /** A retry that is due, else a fresh task. With `now` at Infinity, whatever is left. */
  take(now: number): Job | undefined {
    if (this.waiting[0] && this.waiting[0].due <= now) return this.waiting.shift();
    const pending = this.backlog?.todo.shift();
    if (!pending) return undefined;
    const isLaterRow = this.taken > 0 && !this.isAtNextRepeat;
    this.taken++;
    const task = { ...pending, spec: this.spec, lock: this.lock, isLaterRow };
    return { task, failures: [], lostWorkers: 0, due: now };
  }

  /** Drops the tasks that have not started, and returns their number. */
  dropRemaining(): number {
    if (!this.backlog) return 0;
    const { todo } = this.backlog;
    this.backlog.todo = [];
    todo.close?.();
    return todo.length;
  }

  send(now: number): void {
    this.running++;
    this.starting++;
    this.nextSend = now + this.interval;
  }

  /** Reserves the next start time, and returns the milliseconds until then. */
  reserveStart(now: number): number {
    const start = Math.max(now, this.nextStart);
    this.nextStart = start + this.interval;
    return start - now;
  }

  /** False if it is that slow already. */
  slowTo(interval: number): boolean {
    if (interval <= this.interval) return false;
    this.interval = interval;
    return true;
  }

  /** The next task that joins the backlog starts only once all before it have ended. */
  waitHere(): void {
    this.barriers.add(this.taken + (this.backlog?.todo.length ?? 0));
  }

  get isPaused(): boolean {
    return this.pausedUntil > performance.now();
  }

  /** False if it was paused already. */
  pause(until: number): boolean {
    const wasActive = !this.isPaused;
    this.pausedUntil = Math.max(this.pausedUntil, until);
    return wasActive;
  }

  retry(job: Job): void {
    this.waiting.push(job);
    this.waiting.sort((a, b) => a.due - b.due);
  }

  /** Returns a reason to stop if one site keeps failing. A list of URLs may hold any number of dead sites. */
  countUnreachable({ error }: TaskResult): string | undefined {
    const site = (error?.code === 'UNREACHABLE' && /https?:\/\/[^/\s?#]+/.exec(error.message)?.[0]) || '';
    const count = site === this.unreachable.site ? this.unreachable.count + 1 : 1;
    this.unreachable = { site, count };
    return site && count >= MAX_UNREACHABLE ? `${count} tasks in a row could not reach ${site}` : undefined;
  }

  private get isAtNextRepeat(): boolean {
    return this.backlog?.repeatStarts?.has(this.taken) === true;
  }

  /** A task that waits for a retry keeps its slot, so that a failing site is not sent the next rows. */
  private hasRoom(workers: number): boolean {
    // Two repeats of a task at once could fail each other, as no ordinary run would.
    const mustWait = this.isAtNextRepeat || this.barriers.has(this.taken);
    const slots = mustWait ? 1 : Math.min(this.spec.pacing.concurrency ?? workers, workers);
    return Boolean(this.backlog?.todo.length) && this.running + this.waiting.length < slots;
  }
}

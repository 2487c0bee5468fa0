import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { formatDuration } from './values/duration.js';
import { FIRST_POLL_MS, POLL_BACKOFF_MS } from './waits/steps.js';

/** How long a step may still take, and the signal that ends its task early. */
export class Deadline {
  private end: number;

  constructor(
    readonly ms: number,
    readonly signal: AbortSignal,
  ) {
    this.end = performance.now() + ms;
    // A step may ask a page many things at once.
    setMaxListeners(0, signal);
  }

  get left(): number {
    return Math.max(0, this.end - performance.now());
  }

  /** Gives up the time that is left. */
  expire(): void {
    this.end = performance.now();
  }

  /** Ends after `ms`, or with this one if that is sooner. */
  within(ms: number): Deadline {
    return new Deadline(Math.min(ms, this.left), this.signal);
  }

  /** A new deadline of the same length, which starts now. */
  renewed(): Deadline {
    return new Deadline(this.ms, this.signal);
  }

  /** Pauses before the next look at a condition, or until `wake` resolves. False when the time is up. */
  async poll(wake?: Promise<unknown>): Promise<boolean> {
    this.signal.throwIfAborted();
    if (this.left === 0) return false;
    // The longer the wait has been, the less often it polls.
    const pause = Math.min(this.left, FIRST_POLL_MS + Math.min(POLL_BACKOFF_MS, (this.ms - this.left) / 20));
    await (wake ? raced(wake, pause, this.signal) : this.sleep(pause));
    return true;
  }

  async sleep(ms: number): Promise<void> {
    await delay(ms, undefined, { signal: this.signal }).catch(() => this.signal.throwIfAborted());
  }

  toString(): string {
    return formatDuration(this.ms);
  }
}

export const TIMED_OUT = Symbol('timed out');

/** Stops waiting for `work`, which keeps running. An abort rejects with the signal's reason. */
export function raced<T>(work: Promise<T>, ms: number, signal?: AbortSignal): Promise<T | typeof TIMED_OUT> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => finish(() => resolve(TIMED_OUT)), ms);
    const onAbort = () => finish(() => reject(signal?.reason));
    function finish(settle: () => void): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
      settle();
    }
    work.then(
      (value) => finish(() => resolve(value)),
      (error) => finish(() => reject(error)),
    );
    if (signal?.aborted) onAbort();
    else signal?.addEventListener('abort', onAbort);
  });
}

/** Stops waiting for `work` when the signal aborts, and rejects with its reason. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal.reason);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
    if (signal.aborted) onAbort();
    else signal.addEventListener('abort', onAbort);
  });
}

/** A timer that can be paused. */
export class Countdown {
  private timer?: NodeJS.Timeout;
  private since = 0;
  private isCancelled = false;

  constructor(
    private left: number,
    private readonly onEnd: () => void,
  ) {
    this.run();
  }

  async pausedDuring(work: () => Promise<void>): Promise<void> {
    clearTimeout(this.timer);
    this.left -= performance.now() - this.since;
    await work().finally(() => this.run());
  }

  cancel(): void {
    this.isCancelled = true;
    clearTimeout(this.timer);
  }

  private run(): void {
    this.since = performance.now();
    if (!this.isCancelled) this.timer = setTimeout(this.onEnd, Math.max(0, this.left));
  }
}

/** Lets a poll end its pause as soon as something has changed. */
export class Wakeup {
  private wake = () => {};
  next = this.renew();

  notify(): void {
    this.wake();
    this.next = this.renew();
  }

  private renew(): Promise<void> {
    return new Promise((resolve) => (this.wake = resolve));
  }
}

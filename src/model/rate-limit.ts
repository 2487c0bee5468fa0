import { Deadline, unlessAborted } from '../core/deadline.js';
import { formatDuration } from '../core/values/duration.js';
import {
  RATE_LIMIT_FIRST_PAUSE_MS,
  RATE_LIMIT_LONGEST_PAUSE_MS,
  RATE_LIMIT_PATIENCE_MS,
} from '../core/waits/model.js';
import { ModelError } from './errors.js';

/** Runs a wait with the task's clock stopped. */
export type Pause = (wait: () => Promise<void>) => Promise<void>;

interface Spell {
  /** On the clock of `performance.now()`. */
  since: number;
  until: number;
  refusals: number;
  /** Set once the limit has lasted, or is said to last, too long to wait for. */
  failure?: ModelError;
}

/** One provider's rate limit, which all tasks wait for together. */
export class RateLimit {
  private spell?: Spell;
  private lastInLine: Promise<unknown> = Promise.resolve();
  private readonly watchers = new Set<() => void>();

  /** Waits for `work`, but only for as long as there is no limit. */
  orUntilMet(work: Promise<unknown>): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        this.watchers.delete(end);
        resolve();
      };
      this.watchers.add(end);
      if (this.spell) end();
      else work.then(end, end);
    });
  }

  /**
   * Sends the request at once, unless the provider has said to slow down. Requests then wait in line, and go
   * one at a time until one is answered, because refused requests count against many limits too.
   */
  async send<T>(request: () => Promise<T>, signal: AbortSignal, pause: Pause): Promise<T> {
    let leave = () => {};
    try {
      if (this.spell) {
        const ahead = this.lastInLine;
        this.lastInLine = Promise.all([ahead, new Promise<void>((resolve) => (leave = resolve))]);
        await pause(() => unlessAborted(ahead, signal).then(() => this.waitOut(signal)));
        if (!this.spell) leave();
      }
      return await this.watch(request);
    } finally {
      leave();
    }
  }

  private async waitOut(signal: AbortSignal): Promise<void> {
    while (this.spell && this.spell.until > performance.now()) {
      if (this.spell.failure) throw this.spell.failure;
      await new Deadline(0, signal).sleep(this.spell.until - performance.now());
    }
  }

  private async watch<T>(request: () => Promise<T>): Promise<T> {
    const sent = performance.now();
    // A request that left before the last pause ended says nothing new about the limit.
    const isNews = () => sent >= (this.spell?.until ?? 0);
    try {
      const answer = await request();
      if (isNews()) this.spell = undefined;
      return answer;
    } catch (error) {
      if (!(error instanceof ModelError && error.kind === 'throttled')) throw error;
      if (isNews()) this.prolong(error);
      throw this.spell?.failure ?? error;
    }
  }

  private prolong({ message, wait = 0 }: ModelError): void {
    const now = performance.now();
    // In a service, the last refusal may be hours old.
    const going = this.spell && now - this.spell.until < RATE_LIMIT_PATIENCE_MS ? this.spell : undefined;
    const { since = now, refusals = 0 } = going ?? {};
    const backoff = Math.min(RATE_LIMIT_FIRST_PAUSE_MS * 2 ** refusals, RATE_LIMIT_LONGEST_PAUSE_MS);
    this.spell = { since, until: now + Math.max(wait, backoff), refusals: refusals + 1 };
    for (const end of this.watchers) end();
    if (now + wait - since <= RATE_LIMIT_PATIENCE_MS) return;
    const why = `Its rate limit lasts for more than ${formatDuration(RATE_LIMIT_PATIENCE_MS)}.`;
    this.spell.failure = new ModelError('final', `${message}\n${why}`);
    // Even a limit for the day may be raised meanwhile.
    this.spell.until = Math.min(this.spell.until, now + RATE_LIMIT_LONGEST_PAUSE_MS);
  }
}

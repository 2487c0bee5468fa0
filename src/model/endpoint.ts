import { unlessAborted } from '../core/deadline.js';
import type { ModelSettings } from '../core/settings.js';
import { Capacity } from './capacity.js';
import { type Dialect, FIRST_DIALECT } from './dialect.js';
import type { ModelError } from './errors.js';
import { RateLimit } from './rate-limit.js';

/** What a run has found out about one named model. */
export class Endpoint {
  dialect: Dialect = FIRST_DIALECT;
  /** A bad key or a spent balance, which every later question would meet too. */
  outage?: ModelError;
  readonly capacity: Capacity;
  readonly rateLimit = new RateLimit();
  private readonly firstRequests = new Map<string, Promise<unknown>>();

  constructor(
    readonly name: string,
    readonly settings: ModelSettings,
  ) {
    this.capacity = new Capacity(settings);
  }

  learn(change: Partial<Dialect>): void {
    this.dialect = { ...this.dialect, ...change };
  }

  /**
   * The first text request and the first image request go alone, so parallel tasks do not all hit the same error.
   * At a rate limit the others move to its line, where their clocks stop.
   */
  async afterFirstRequest<T>(hasImage: boolean, signal: AbortSignal, ask: () => Promise<T>): Promise<T> {
    const sort = hasImage ? 'image' : 'text';
    const first = this.firstRequests.get(sort);
    if (first) return unlessAborted(this.rateLimit.orUntilMet(first), signal).then(ask);
    const answer = ask();
    const settled = answer.catch(() => this.firstRequests.delete(sort));
    this.firstRequests.set(sort, settled);
    return answer;
  }
}

import { raced } from '../core/deadline.js';
import type { ModelSettings } from '../core/settings.js';
import { LONGEST_DURATION } from '../core/values/duration.js';
import { type Dialect, FIRST_DIALECT } from './dialect.js';
import type { Trouble } from './trouble.js';

export const USUAL_REPLY_TOKENS = 1024;
const THINKING_REPLY_TOKENS = 8192;

/** What a run has found out about one named model. */
export class Endpoint {
  dialect: Dialect = FIRST_DIALECT;
  /** A bad key or a spent balance, which every later question would meet too. */
  outage?: Trouble;
  replyTokens: number;
  private readonly mostReplyTokens: number;
  private readonly scouts = new Map<string, Promise<unknown>>();

  constructor(
    readonly name: string,
    { maxTokens }: ModelSettings,
  ) {
    this.replyTokens = maxTokens ?? USUAL_REPLY_TOKENS;
    this.mostReplyTokens = maxTokens ?? THINKING_REPLY_TOKENS;
  }

  learn(change: Partial<Dialect>): void {
    this.dialect = { ...this.dialect, ...change };
  }

  /** Makes room for a model that thinks at length. False if `tried` was all that it may have. */
  allowLongerReplies(tried: number): boolean {
    this.replyTokens = this.mostReplyTokens;
    return tried < this.replyTokens;
  }

  /** The first question of each sort goes alone, so that parallel tasks do not all meet the same refusal. */
  async afterScout<T>(hasImage: boolean, signal: AbortSignal, ask: () => Promise<T>): Promise<T> {
    const sort = hasImage ? 'image' : 'text';
    const scout = this.scouts.get(sort);
    if (scout) return raced(scout, LONGEST_DURATION, signal).then(ask);
    const answer = ask();
    this.scouts.set(
      sort,
      answer.catch(() => this.scouts.delete(sort)),
    );
    return answer;
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { raced } from '../core/deadline.js';
import type { ModelSettings } from '../core/settings.js';
import { LONGEST_DURATION } from '../core/values/duration.js';
import { MODEL_FIRST_RETRY_MS, MODEL_LONGEST_RETRY_MS } from '../core/waits/model.js';
import { type Chat, changeAskedBy, type Dialect, FIRST_DIALECT, plainerFormat } from './dialect.js';
import { ModelError } from './errors.js';

export const DEFAULT_REPLY_TOKENS = 1024;
const THINKING_REPLY_TOKENS = 8192;

/** What a run has found out about one named model. */
export class Endpoint {
  dialect: Dialect = FIRST_DIALECT;
  /** A bad key or a spent balance, which every later question would meet too. */
  outage?: ModelError;
  replyTokens: number;
  private readonly maxReplyTokens: number;
  private readonly firstRequests = new Map<string, Promise<unknown>>();

  constructor(
    readonly name: string,
    { maxTokens }: ModelSettings,
  ) {
    this.replyTokens = maxTokens ?? DEFAULT_REPLY_TOKENS;
    this.maxReplyTokens = maxTokens ?? THINKING_REPLY_TOKENS;
  }

  learn(change: Partial<Dialect>): void {
    this.dialect = { ...this.dialect, ...change };
  }

  /** Makes room for a model that thinks at length. False if `tried` was all that it may have. */
  allowLongerReplies(tried: number): boolean {
    this.replyTokens = this.maxReplyTokens;
    return tried < this.replyTokens;
  }

  /** The first text request and the first image request go alone, so parallel tasks do not all hit the same error. */
  async afterFirstRequest<T>(hasImage: boolean, signal: AbortSignal, ask: () => Promise<T>): Promise<T> {
    const sort = hasImage ? 'image' : 'text';
    const first = this.firstRequests.get(sort);
    if (first) return raced(first, LONGEST_DURATION, signal).then(ask);
    const answer = ask();
    const settled = answer.catch(() => this.firstRequests.delete(sort));
    this.firstRequests.set(sort, settled);
    return answer;
  }
}

const MAX_WAITS = 3;
const MAX_REMINDERS = 2;
const REMINDER = '\n\nReply with one short JSON object, as in the example, and nothing else.';

export interface Attempt {
  chat: Chat;
  dialect: Dialect;
  replyTokens: number;
}

/** Decides whether and how to retry one question, from the errors of earlier attempts. */
export class RetryPolicy {
  private waits = 0;
  private reminders = 0;
  /** Tried after a rejection that named nothing. The run adopts it only if it works. */
  private guess?: Partial<Dialect>;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly chat: Chat,
  ) {}

  /** Throws what the run already knows would stop it. */
  next(): Attempt {
    const { chat, endpoint } = this;
    if (endpoint.outage) throw endpoint.outage;
    if (chat.image && !endpoint.dialect.images) {
      throw new ModelError('final', 'does not take images. Name one that does in TASKRUN_VISION_MODEL.');
    }
    const dialect = { ...endpoint.dialect, ...this.guess };
    // DeepSeek's JSON mode can give only spaces, time after time.
    if (this.reminders === MAX_REMINDERS) dialect.format = 'text';
    const user = this.reminders ? chat.user + REMINDER : chat.user;
    return { chat: { ...chat, user }, dialect, replyTokens: endpoint.replyTokens };
  }

  succeeded(): void {
    if (this.guess) this.endpoint.learn(this.guess);
  }

  /** Whether another attempt is worth making. Waits first, if that is what it takes. */
  async shouldRetry(error: ModelError, attempt: Attempt, signal: AbortSignal): Promise<boolean> {
    switch (error.kind) {
      case 'transient': {
        if (this.waits === MAX_WAITS) return false;
        const backoff = MODEL_FIRST_RETRY_MS * 2 ** this.waits++;
        await sleep(Math.min(error.wait ?? backoff, MODEL_LONGEST_RETRY_MS), undefined, { signal });
        return true;
      }
      case 'rejected':
        return this.adapt(error, attempt);
      case 'cutOff':
        return this.endpoint.allowLongerReplies(attempt.replyTokens);
      case 'unusable':
        return this.reminders++ < MAX_REMINDERS;
      case 'outage':
        this.endpoint.outage = error;
        return false;
      case 'final':
        return false;
    }
  }

  private adapt({ message }: ModelError, { dialect, chat }: Attempt): boolean {
    const change = changeAskedBy(message, dialect, chat);
    if (change) this.endpoint.learn(change);
    if (!change || change.format) this.guess = plainerFormat(dialect);
    return Boolean(change ?? this.guess);
  }
}

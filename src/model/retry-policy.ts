import { setTimeout as sleep } from 'node:timers/promises';
import { MODEL_FIRST_RETRY_MS, MODEL_LONGEST_RETRY_MS } from '../core/waits/model.js';
import { sizeOf } from './budget.js';
import { listedContext } from './capacity.js';
import { type Chat, changeAskedBy, type Dialect, plainerFormat } from './dialect.js';
import type { Endpoint } from './endpoint.js';
import { ModelError, statedLongestReply } from './errors.js';

const MAX_WAITS = 3;
/** A large request may be refused time after time while small ones pass. */
const MAX_THROTTLES = 30;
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
  private throttles = 0;
  private reminders = 0;
  /** Tried after a rejection that named nothing. The run adopts it only if it works. */
  private guess?: Partial<Dialect>;
  /** Tried after a reply was cut off. The run adopts this too only if it works. */
  private needsLongReply = false;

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
    return { chat: { ...chat, user }, dialect, replyTokens: this.replyTokens };
  }

  succeeded(): void {
    const { capacity } = this.endpoint;
    if (this.guess) this.endpoint.learn(this.guess);
    if (this.needsLongReply) capacity.usualReply = capacity.longestReply;
  }

  /** Whether another attempt is worth making. Waits first, if that is what it takes. */
  async shouldRetry(error: ModelError, attempt: Attempt, signal: AbortSignal): Promise<boolean> {
    const { capacity, settings, name } = this.endpoint;
    switch (error.kind) {
      case 'transient': {
        if (this.waits === MAX_WAITS) return false;
        const backoff = MODEL_FIRST_RETRY_MS * 2 ** this.waits++;
        await sleep(Math.min(error.wait ?? backoff, MODEL_LONGEST_RETRY_MS), undefined, { signal });
        return true;
      }
      case 'throttled':
        return this.throttles++ < MAX_THROTTLES;
      case 'rejected':
        return this.adapt(error, attempt);
      case 'cutOff':
        this.needsLongReply = true;
        return this.replyTokens > attempt.replyTokens;
      case 'replyTooLong':
        capacity.learnLongestReply(attempt.replyTokens, statedLongestReply(error, attempt.replyTokens));
        return this.replyTokens < attempt.replyTokens;
      case 'tooLong': {
        // It may be the picture that is too large, which says nothing about text.
        if (attempt.chat.image && !error.context) return false;
        const stated = error.context ?? (await listedContext(settings, name, signal));
        capacity.learnContext(sizeOf(attempt.chat) + attempt.replyTokens, stated);
        return capacity.fits(sizeOf(this.chat)) && this.replyTokens < attempt.replyTokens;
      }
      case 'unusable':
        return this.reminders++ < MAX_REMINDERS;
      case 'outage':
        this.endpoint.outage = error;
        return false;
      case 'final':
        return false;
    }
  }

  private get replyTokens(): number {
    const { capacity } = this.endpoint;
    return capacity.replyBeside(
      sizeOf(this.chat),
      this.needsLongReply ? capacity.longestReply : capacity.usualReply,
    );
  }

  private adapt({ message }: ModelError, { dialect, chat }: Attempt): boolean {
    const change = changeAskedBy(message, dialect, chat);
    if (change) this.endpoint.learn(change);
    if (!change || change.format) this.guess = plainerFormat(dialect);
    return Boolean(change ?? this.guess);
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { MODEL_FIRST_RETRY_MS, MODEL_LONGEST_RETRY_MS } from '../core/waits/model.js';
import { type Chat, changeAskedBy, type Dialect, plainerFormat } from './dialect.js';
import type { Endpoint } from './endpoint.js';
import { Trouble } from './trouble.js';

const MOST_WAITS = 3;
const MOST_REMINDERS = 2;
const REMINDER = '\n\nReply with one short JSON object, as in the example, and nothing else.';

export interface Attempt {
  chat: Chat;
  dialect: Dialect;
  replyTokens: number;
}

/** Shapes each attempt at one question from the trouble that the earlier ones met. */
export class Recovery {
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
      throw new Trouble('final', 'does not take images. Name one that does in TASKRUN_VISION_MODEL.');
    }
    const dialect = { ...endpoint.dialect, ...this.guess };
    // DeepSeek's JSON mode can give only spaces, time after time.
    if (this.reminders === MOST_REMINDERS) dialect.format = 'text';
    const user = this.reminders ? chat.user + REMINDER : chat.user;
    return { chat: { ...chat, user }, dialect, replyTokens: endpoint.replyTokens };
  }

  succeeded(): void {
    if (this.guess) this.endpoint.learn(this.guess);
  }

  /** Whether another attempt is worth making. Waits first, if that is what it takes. */
  async mend(trouble: Trouble, attempt: Attempt, signal: AbortSignal): Promise<boolean> {
    switch (trouble.kind) {
      case 'passing': {
        if (this.waits === MOST_WAITS) return false;
        const backoff = MODEL_FIRST_RETRY_MS * 2 ** this.waits++;
        await sleep(Math.min(trouble.wait ?? backoff, MODEL_LONGEST_RETRY_MS), undefined, { signal });
        return true;
      }
      case 'rejected':
        return this.adapt(trouble, attempt);
      case 'cutOff':
        return this.endpoint.allowLongerReplies(attempt.replyTokens);
      case 'unusable':
        return this.reminders++ < MOST_REMINDERS;
      case 'lasting':
        this.endpoint.outage = trouble;
        return false;
      case 'final':
        return false;
    }
  }

  private adapt({ message }: Trouble, { dialect, chat }: Attempt): boolean {
    const change = changeAskedBy(message, dialect, chat);
    if (change) this.endpoint.learn(change);
    if (!change || change.format) this.guess = plainerFormat(dialect);
    return Boolean(change ?? this.guess);
  }
}

import { messageOf, TaskError } from '../core/errors.js';
import type { ModelCall } from '../core/events.js';
import type { JsonObject } from '../core/json.js';
import { isRealKey } from '../core/names/password.js';
import type { ModelUsage } from '../core/results.js';
import { MASK } from '../core/secrets/redactor.js';
import type { ModelSettings } from '../core/settings.js';
import type { Limits } from '../core/spec.js';
import { clip } from '../core/text.js';
import { Budget, estimateTokens, sizeOf } from './budget.js';
import { DEFAULT_REPLY_TOKENS } from './capacity.js';
import { readCompletion } from './completion.js';
import { type Chat, requestBody } from './dialect.js';
import type { Endpoint } from './endpoint.js';
import { ModelError } from './errors.js';
import { readAnswer } from './json-reply.js';
import type { Pause } from './rate-limit.js';
import { type Attempt, RetryPolicy } from './retry-policy.js';
import { send } from './transport.js';

const LONGEST_LINE = 400;
const MIN_ROOM_TOKENS = 300;
const INSTRUCTION_TOKENS = 1200;
/** A digest is full of numbers and quote marks, which cost more than words do. */
const CHARACTERS_PER_TOKEN = 2.5;
/** More of a page costs more on every call, and seldom helps. */
const MOST_PAGE_ROOM = 30_000;

export interface TaskOptions {
  limits: Limits;
  signal: AbortSignal;
  redact(text: string): string;
  onCall(call: ModelCall): void;
  /** Stops the task's clock while it waits for a rate limit. */
  pause?: Pause;
}

/** The provider refused a prompt for its length. */
class PromptTooLong extends TaskError {}

export interface Prompt<T> extends Chat {
  /** The answer in a JSON object, or undefined if the object is not one. */
  read(json: JsonObject): T | undefined;
}

/** One task's use of the model: its budget, its secrets and its deadline. */
export class TaskModel {
  private readonly budget: Budget;
  private readonly waits = new Set<Promise<void>>();
  private isPaused = false;

  constructor(
    private readonly settings: ModelSettings,
    private readonly endpoints: { text: Endpoint; vision: Endpoint },
    private readonly options: TaskOptions,
  ) {
    this.budget = new Budget(options.limits, settings.prices);
  }

  get usage(): ModelUsage {
    return { ...this.budget.usage };
  }

  nameFor({ image }: Pick<Chat, 'image'>): string {
    return (image ? this.endpoints.vision : this.endpoints.text).name;
  }

  private get context(): number {
    return Math.min(this.endpoints.text.capacity.context, this.endpoints.vision.capacity.context);
  }

  /** Does work that sizes prompts by `pageRoom` or `roomIn`, and does it again if the context proves smaller. */
  async refitting<T>(work: () => Promise<T>): Promise<T> {
    for (;;) {
      const { context } = this;
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof PromptTooLong && this.context < context)) throw error;
      }
    }
  }

  /** The characters of a page that fit in a prompt beside its instructions: the `room` of a digest. */
  get pageRoom(): number {
    const free = this.context - DEFAULT_REPLY_TOKENS - INSTRUCTION_TOKENS;
    return Math.round(Math.min(MOST_PAGE_ROOM, Math.max(free, MIN_ROOM_TOKENS) * CHARACTERS_PER_TOKEN));
  }

  /** The text as the model would see it. */
  redact(text: string): string {
    const { apiKey = '' } = this.settings;
    return this.options.redact(isRealKey(apiKey) ? text.replaceAll(apiKey, MASK) : text);
  }

  /** How many more tokens this prompt could hold, besides the reply. Throws MODEL_BUDGET if too few. */
  roomIn(chat: Chat, asked: 'claim' | 'question', toRead: 'evidence' | 'page'): number {
    const { context } = this;
    const room = context - Math.min(DEFAULT_REPLY_TOKENS, context / 4) - sizeOf(chat);
    if (room >= MIN_ROOM_TOKENS) return room;
    const advice = 'Shorten it, or raise model.contextTokens in the config.';
    throw new TaskError(
      'MODEL_BUDGET',
      `The ${asked} leaves the model no room to read the ${toRead}. ${advice}`,
    );
  }

  /** Throws MODEL_BUDGET unless all of these can be asked. */
  requireBudget(chats: Chat[]): void {
    this.budget.require(chats.map(sizeOf));
  }

  /** Throws MODEL_ERROR, MODEL_BUDGET, or the reason that the task was aborted with. */
  async ask<T>(prompt: Prompt<T>): Promise<T> {
    const { signal } = this.options;
    const endpoint = prompt.image ? this.endpoints.vision : this.endpoints.text;
    const safe = { ...prompt, system: this.redact(prompt.system), user: this.redact(prompt.user) };
    signal.throwIfAborted();
    try {
      return await endpoint.afterFirstRequest(Boolean(prompt.image), signal, () =>
        this.askWithRetries(endpoint, safe),
      );
    } catch (error) {
      const cause = signal.aborted ? signal.reason : error;
      // Time spent waiting for the model says nothing about the site, so it must not read as a failure.
      const late = cause instanceof TaskError && cause.code === 'TIMEOUT';
      if (!late && !(cause instanceof ModelError)) throw cause;
      const what = late ? 'had not answered when the time ran out.' : this.describe(cause);
      const Failure = cause instanceof ModelError && cause.kind === 'tooLong' ? PromptTooLong : TaskError;
      throw new Failure('MODEL_ERROR', `The model ${endpoint.name} ${what}`);
    }
  }

  /** A clock can be stopped only once, so questions that wait side by side share one stop. */
  private readonly pause: Pause = async (wait) => {
    const waiting = wait();
    this.waits.add(waiting);
    if (!this.isPaused) {
      this.isPaused = true;
      void this.options.pause?.(async () => {
        while (this.waits.size > 0) await Promise.allSettled(this.waits);
        this.isPaused = false;
      });
    }
    await waiting.finally(() => this.waits.delete(waiting));
  };

  private async askWithRetries<T>(endpoint: Endpoint, prompt: Prompt<T>): Promise<T> {
    const retries = new RetryPolicy(endpoint, prompt);
    let lastError = '';
    for (;;) {
      const attempt = retries.next();
      try {
        const call = () => this.call(endpoint.name, attempt, prompt.read);
        const answer = await endpoint.rateLimit.send(call, this.options.signal, this.pause);
        retries.succeeded();
        return answer;
      } catch (error) {
        if (error instanceof TaskError && error.code === 'MODEL_BUDGET') error.message += lastError;
        if (!(error instanceof ModelError)) throw error;
        if (!(await retries.shouldRetry(error, attempt, this.options.signal))) throw error;
        lastError = `\nAt the last try the model ${this.describe(error)}`;
      }
    }
  }

  private async call<T>(
    model: string,
    { chat, dialect, replyTokens }: Attempt,
    read: Prompt<T>['read'],
  ): Promise<T> {
    const tokensLeft = this.budget.startCall(sizeOf(chat));
    const body = requestBody(chat, dialect, Math.min(replyTokens, tokensLeft));
    const prompt = `${chat.system}\n\n${chat.user}`;
    const call: ModelCall = { purpose: chat.purpose, model, prompt, ms: 0, inputTokens: 0, outputTokens: 0 };
    const started = performance.now();
    try {
      const request = { model, ...body, ...this.settings.extraBody };
      const completion = readCompletion(
        await send(this.settings, 'chat/completions', request, this.options.signal),
      );
      call.reply = this.redact(completion.text);
      call.inputTokens = completion.inputTokens ?? sizeOf(chat);
      call.outputTokens = completion.outputTokens ?? estimateTokens(completion.text);
      this.budget.spend(call.inputTokens, call.outputTokens);
      if (completion.error) throw completion.error;
      return readAnswer(completion.text, read);
    } catch (error) {
      call.trouble = this.describe(error);
      if (error instanceof ModelError && error.kind === 'throttled') this.budget.takeBackCall();
      throw error;
    } finally {
      this.options.onCall({ ...call, ms: Math.round(performance.now() - started) });
    }
  }

  /** Redacts before it shortens, so that no half of a secret is left. */
  private describe(error: unknown): string {
    const { apiKey } = this.settings;
    const message = this.redact(messageOf(error));
    // A provider's message may repeat even a short key.
    const lines = message.replace(/[\w-]+/g, (word) => (word === apiKey ? MASK : word)).split('\n', 6);
    return lines.map((line) => clip(line, LONGEST_LINE)).join('\n');
  }
}

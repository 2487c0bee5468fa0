import { TaskError } from '../core/errors.js';
import type { ModelUsage } from '../core/results.js';
import type { ModelSettings } from '../core/settings.js';
import type { Limits } from '../core/spec.js';
import { counted } from '../core/text.js';
import type { Chat } from './dialect.js';

const SHORTEST_REPLY_TOKENS = 50;

/** What a task has spent on the model, against its limits. */
export class Budget {
  readonly usage: ModelUsage = { calls: 0, inputTokens: 0, outputTokens: 0 };

  constructor(
    private readonly limits: Limits,
    private readonly prices: ModelSettings['prices'],
  ) {
    if (prices) this.usage.cost = 0;
  }

  /** Throws MODEL_BUDGET unless calls with prompts of these sizes, in tokens, all fit. */
  require(prompts: number[]): void {
    const { modelCalls, tokens } = this.limits;
    const what =
      prompts.length > 1 ? `Reading this much text in ${prompts.length} parts` : 'Asking the model';
    const calls = this.usage.calls + prompts.length;
    if (calls > modelCalls) throw overLimit(what, counted(calls, 'model call'), 'modelCalls', modelCalls);
    const total = prompts.reduce((sum, size) => sum + size + SHORTEST_REPLY_TOKENS, this.tokensSpent);
    if (tokens !== undefined && total > tokens)
      throw overLimit(what, `about ${total} tokens`, 'tokens', tokens);
  }

  /** Counts a call that is about to be made, and gives the tokens left for its reply. */
  startCall(promptTokens: number): number {
    this.require([promptTokens]);
    this.usage.calls++;
    return (this.limits.tokens ?? Number.POSITIVE_INFINITY) - this.tokensSpent - promptTokens;
  }

  /** For a call that a rate limit turned away, which cost nothing. */
  takeBackCall(): void {
    this.usage.calls--;
  }

  spend(inputTokens: number, outputTokens: number): void {
    const { usage, prices } = this;
    usage.inputTokens += inputTokens;
    usage.outputTokens += outputTokens;
    if (prices) usage.cost = (usage.inputTokens * prices.input + usage.outputTokens * prices.output) / 1e6;
  }

  private get tokensSpent(): number {
    return this.usage.inputTokens + this.usage.outputTokens;
  }
}

function overLimit(what: string, total: string, key: keyof Limits, limit: number): TaskError {
  return new TaskError(
    'MODEL_BUDGET',
    `${what} would bring the task to ${total}, and limits.${key} is ${limit}.`,
  );
}

const IMAGE_TOKENS = 1000;

export function sizeOf({ system, user, image }: Chat): number {
  return estimateTokens(system) + estimateTokens(user) + (image ? IMAGE_TOKENS : 0);
}

/** A guess on the high side, since the provider's tokenizer is not known. */
export function estimateTokens(text: string): number {
  const count = (pattern: RegExp) => text.length - text.replace(pattern, '').length;
  // Letters beside digits, as in ids and hashes, make no words and cost as much as the digits do.
  const cheap = count(/(?<![a-z\d])[a-z]{1,20}(?![a-z\d])| /gi);
  const wide = count(/[\u0800-\uffff]/g);
  return Math.ceil(cheap * 0.25 + wide * 1.5 + (text.length - cheap - wide));
}

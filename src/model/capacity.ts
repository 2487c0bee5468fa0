// How much a model can read and write: from the settings, and from what its provider says.
import { isRecord, parseJson } from '../core/json.js';
import type { ModelSettings } from '../core/settings.js';
import { MODEL_LIST_TIMEOUT_MS } from '../core/waits/model.js';
import { send } from './transport.js';

export const DEFAULT_REPLY_TOKENS = 1024;
const THINKING_REPLY_TOKENS = 8192;
const SHORTEST_REPLY_TOKENS = 256;
/** What is kept of a request that was too long, when nobody says what would fit. */
const SHRINK = 0.6;
const SMALLEST_CONTEXT = 2048;

// Ollama's default. It drops the start of a longer prompt and says nothing, so an unknown server gets no more.
const UNKNOWN_CONTEXT = 4096;
const HOSTED_CONTEXT = 32_000;
const HOSTED =
  /^https:\/\/([\w-]+\.)*(openai\.com|azure\.com|deepseek\.com|googleapis\.com|aliyuncs\.com|openrouter\.ai|anthropic\.com|groq\.com|mistral\.ai|x\.ai|together\.(ai|xyz)|fireworks\.ai|moonshot\.(ai|cn)|bigmodel\.cn|siliconflow\.(cn|com)|volces\.com)([/?]|$)/i;

export class Capacity {
  /** For the first try of a question. */
  usualReply: number;
  longestReply: number;
  /** Infinite until the settings or the provider give it. */
  private known: number;
  private readonly assumed: number;

  constructor({ contextTokens, maxTokens, baseUrl }: ModelSettings) {
    this.usualReply = maxTokens ?? DEFAULT_REPLY_TOKENS;
    this.longestReply = maxTokens ?? THINKING_REPLY_TOKENS;
    this.known = contextTokens ?? Number.POSITIVE_INFINITY;
    this.assumed = contextTokens ?? (!baseUrl || HOSTED.test(baseUrl) ? HOSTED_CONTEXT : UNKNOWN_CONTEXT);
  }

  /** The tokens that a prompt and its reply are planned to fit in. */
  get context(): number {
    return Math.min(this.assumed, this.known);
  }

  /** As much of `wanted` as fits. vLLM refuses a limit that the context has no room for. */
  replyBeside(promptTokens: number, wanted: number): number {
    return Math.min(wanted, this.longestReply, Math.max(SHORTEST_REPLY_TOKENS, this.known - promptTokens));
  }

  fits(promptTokens: number): boolean {
    return promptTokens + SHORTEST_REPLY_TOKENS <= this.known;
  }

  /** After a refusal of `refused` tokens. A stated size that would have held them shows that they were miscounted. */
  learnContext(refused: number, stated?: number): void {
    const size =
      stated && stated < refused ? stated : Math.max(SMALLEST_CONTEXT, Math.floor(refused * SHRINK));
    this.known = Math.min(this.known, size);
  }

  learnLongestReply(refused: number, stated?: number): void {
    const size = stated ?? Math.max(SHORTEST_REPLY_TOKENS, Math.floor(refused / 2));
    this.longestReply = Math.min(this.longestReply, size);
  }
}

/** The context that the provider's list of models gives. vLLM, OpenRouter, Groq and Mistral each have their key. */
export async function listedContext(
  settings: ModelSettings,
  name: string,
  signal: AbortSignal,
): Promise<number | undefined> {
  const response = await send(
    { ...settings, timeout: MODEL_LIST_TIMEOUT_MS },
    'models',
    undefined,
    signal,
  ).catch(() => signal.throwIfAborted());
  const list = response ? parseJson(response.body) : undefined;
  const models = isRecord(list) && Array.isArray(list.data) ? list.data.filter(isRecord) : [];
  const model = models.find(({ id }) => id === name);
  const size =
    model?.max_model_len ?? model?.context_length ?? model?.context_window ?? model?.max_context_length;
  return typeof size === 'number' && size > 0 ? size : undefined;
}

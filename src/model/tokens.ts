import type { ModelSettings } from '../core/settings.js';

export const IMAGE_TOKENS = 1000;

// Ollama's default. It drops the start of a longer prompt and says nothing, so an unknown server gets no more.
const SMALLEST_CONTEXT = 4096;
const HOSTED_CONTEXT = 32_000;
const HOSTED =
  /^https:\/\/([\w-]+\.)*(openai\.com|azure\.com|deepseek\.com|googleapis\.com|aliyuncs\.com|openrouter\.ai|anthropic\.com)(\/|$)/i;

export function contextTokens({ contextTokens, baseUrl }: ModelSettings): number {
  return contextTokens ?? (!baseUrl || HOSTED.test(baseUrl) ? HOSTED_CONTEXT : SMALLEST_CONTEXT);
}

/** A guess on the high side, since the provider's tokenizer is not known. */
export function estimateTokens(text: string): number {
  const count = (pattern: RegExp) => text.length - text.replace(pattern, '').length;
  // Letters beside digits, as in ids and hashes, make no words and cost as much as the digits do.
  const cheap = count(/(?<![a-z\d])[a-z]{1,20}(?![a-z\d])| /gi);
  const wide = count(/[\u0800-\uffff]/g);
  return Math.ceil(cheap * 0.25 + wide * 1.5 + (text.length - cheap - wide));
}

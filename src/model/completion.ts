import { isRecord, type Json, type JsonObject, parseJson } from '../core/json.js';
import type { HttpReply } from './transport.js';
import { Trouble, troubleOf } from './trouble.js';

export interface Completion {
  text: string;
  /** As the provider counted them, if it did. */
  inputTokens?: number;
  outputTokens?: number;
  /** Present when the text, though paid for, is no answer. */
  trouble?: Trouble;
}

/** Reads the provider's envelope. Throws `Trouble` if there is no completion in it. */
export function readCompletion({ status, headers, body }: HttpReply): Completion {
  const parsed = parseJson(body);
  if (status >= 300) throw troubleOf(status, headers, parsed ?? body);
  if (!body.trim()) throw new Trouble('passing', 'sent an empty response.');

  const envelope = recordOf(Array.isArray(parsed) ? parsed[0] : parsed);
  const choice = recordOf(Array.isArray(envelope.choices) ? envelope.choices[0] : undefined);
  const error = envelope.error || choice.error;
  if (error) throw troubleOf(Number(recordOf(error).code) || status, headers, error);
  if (!isRecord(choice.message)) {
    const { message } = troubleOf(status, headers, parsed ?? body);
    throw new Trouble(
      'passing',
      `${message}\nThat is no chat completion. Check OPENAI_BASE_URL; most end in /v1.`,
    );
  }

  const usage = recordOf(envelope.usage);
  const inputTokens = countOf(usage.prompt_tokens);
  // Gemini counts thinking in the total only.
  const rest = inputTokens && (countOf(usage.total_tokens) ?? 0) - inputTokens;
  return {
    text: textOf(choice.message.content),
    inputTokens,
    outputTokens: countOf(Math.max(countOf(usage.completion_tokens) ?? 0, rest ?? 0)),
    trouble: troubleInEnding(choice.finish_reason, choice.message.refusal),
  };
}

function troubleInEnding(reason: Json | undefined, refusal: Json | undefined): Trouble | undefined {
  if (refusal) return new Trouble('final', `refused to answer: ${textOf(refusal)}`);
  switch (String(reason).toLowerCase()) {
    case 'length':
    case 'max_tokens':
    case 'model_length':
      return new Trouble(
        'cutOff',
        'was cut off before it had answered. Raise model.maxTokens in the config.',
      );
    case 'content_filter':
      return new Trouble('final', "was stopped by its provider's content filter.");
    case 'error':
    case 'abort':
    case 'insufficient_system_resource':
      return new Trouble('passing', `broke off its reply (${reason}).`);
    default:
      return undefined;
  }
}

/** Content is a string, or a list of parts of which only the `text` ones are the answer. */
function textOf(content: Json | undefined): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return content.map((part) => (isRecord(part) && part.type === 'text' ? textOf(part.text) : '')).join('');
}

function recordOf(value: Json | undefined): JsonObject {
  return isRecord(value) ? value : {};
}

function countOf(value: Json | undefined): number | undefined {
  return typeof value === 'number' && value > 0 ? value : undefined;
}

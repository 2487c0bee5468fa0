// Reads a provider's reply.
import { isRecord, type Json, type JsonObject, parseJson } from '../core/json.js';
import { cutOff, errorOfResponse, ModelError } from './errors.js';
import type { HttpResponse } from './transport.js';

interface Completion {
  text: string;
  /** As the provider counted them, if it did. */
  inputTokens?: number;
  outputTokens?: number;
  /** Present when the text used tokens but is not a usable answer. */
  error?: ModelError;
}

/** Reads the provider's envelope. Throws `ModelError` if there is no completion in it. */
export function readCompletion({ status, headers, body }: HttpResponse): Completion {
  const parsed = parseJson(body);
  if (status >= 300) throw errorOfResponse(status, headers, parsed ?? body);
  if (!body.trim()) throw new ModelError('transient', 'sent an empty response.');

  const envelope = recordOf(Array.isArray(parsed) ? parsed[0] : parsed);
  const choice = recordOf(Array.isArray(envelope.choices) ? envelope.choices[0] : undefined);
  const error = envelope.error || choice.error;
  if (error) throw errorOfResponse(Number(recordOf(error).code) || status, headers, error);
  const reply = recordOf(choice.message);
  const ending = errorInEnding(choice.finish_reason, reply.refusal);
  // Gemini sends no message when its filter stops one.
  if (!isRecord(choice.message) && !ending) {
    const { message } = errorOfResponse(status, headers, parsed ?? body);
    throw new ModelError(
      'transient',
      `${message}\nThat is no chat completion. Check OPENAI_BASE_URL; most end in /v1.`,
    );
  }

  const usage = recordOf(envelope.usage);
  const inputTokens = countOf(usage.prompt_tokens);
  // Gemini counts thinking in the total only.
  const rest = inputTokens && (countOf(usage.total_tokens) ?? 0) - inputTokens;
  return {
    text: textOf(reply.content),
    inputTokens,
    outputTokens: countOf(Math.max(countOf(usage.completion_tokens) ?? 0, rest ?? 0)),
    error: ending,
  };
}

function errorInEnding(reason: Json | undefined, refusal: Json | undefined): ModelError | undefined {
  if (refusal) return new ModelError('final', `refused to answer: ${textOf(refusal)}`);
  // Gemini adds its own reason after a colon.
  switch (String(reason).toLowerCase().split(':')[0]) {
    case 'length':
    case 'max_tokens':
    case 'model_length':
      return cutOff();
    case 'content_filter':
      return new ModelError('final', `was stopped by its provider's content filter (${reason}).`);
    case 'error':
    case 'abort':
    case 'insufficient_system_resource':
      return new ModelError('transient', `broke off its reply (${reason}).`);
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

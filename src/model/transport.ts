import { messageOf } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { isRecord, type Json, parseJson } from '../core/json.js';
import type { ModelSettings } from '../core/settings.js';
import { formatDuration } from '../core/values/duration.js';
import { MODEL_TIMEOUT_MS } from '../core/waits/model.js';
import { errorOfResponse, ModelError } from './errors.js';

const DEFAULT_BASE_URL = 'https://api.openai.com/v1';
const LARGEST_BODY = 2 * 1024 * 1024;

interface HttpResponse {
  status: number;
  headers: Headers;
  body: string;
}

/** Sends one chat request and gives back whatever came, uninterpreted. The deadline covers the body. */
export async function post(
  settings: ModelSettings,
  request: JsonObject,
  signal: AbortSignal,
): Promise<HttpResponse> {
  const { baseUrl = DEFAULT_BASE_URL, timeout = MODEL_TIMEOUT_MS } = settings;
  if (/[^ -~]/.test(settings.apiKey ?? '')) {
    throw new ModelError(
      'outage',
      'cannot be asked: OPENAI_API_KEY has a line break or a stray character in it.',
    );
  }
  const deadline = AbortSignal.timeout(timeout);
  try {
    const response = await fetch(`${baseUrl.replace(/\/$/, '')}/chat/completions`, {
      method: 'POST',
      headers: {
        accept: 'application/json',
        'content-type': 'application/json',
        'user-agent': 'taskrun',
        ...(settings.apiKey && { authorization: `Bearer ${settings.apiKey}` }),
      },
      body: JSON.stringify(request),
      signal: AbortSignal.any([signal, deadline]),
    });
    return { status: response.status, headers: response.headers, body: await boundedText(response) };
  } catch (error) {
    signal.throwIfAborted();
    if (deadline.aborted) {
      const advice = 'If it is only slow, raise model.timeout in the config.';
      throw new ModelError('final', `did not finish its reply in ${formatDuration(timeout)}. ${advice}`);
    }
    const cause = rootCause(error);
    if (cause instanceof ModelError) throw cause;
    const detail = `${baseUrl} (${messageOf(cause)})`.replace(/\/\/[^/\s]*@/g, '//');
    throw new ModelError(
      'transient',
      `could not be reached at ${detail}. Check OPENAI_BASE_URL, and that the server is up.`,
    );
  }
}

function boundedText(response: Response): Promise<string> {
  let bytes = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      bytes += chunk.length;
      if (bytes > LARGEST_BODY) throw new ModelError('final', 'sent over 2 MB, and its reply had not ended.');
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(meter)).text();
}

function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? rootCause(inner) : error;
}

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
  if (!isRecord(choice.message)) {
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
    text: textOf(choice.message.content),
    inputTokens,
    outputTokens: countOf(Math.max(countOf(usage.completion_tokens) ?? 0, rest ?? 0)),
    error: errorInEnding(choice.finish_reason, choice.message.refusal),
  };
}

function errorInEnding(reason: Json | undefined, refusal: Json | undefined): ModelError | undefined {
  if (refusal) return new ModelError('final', `refused to answer: ${textOf(refusal)}`);
  switch (String(reason).toLowerCase()) {
    case 'length':
    case 'max_tokens':
    case 'model_length':
      return new ModelError(
        'cutOff',
        'was cut off before it had answered. Raise model.maxTokens in the config.',
      );
    case 'content_filter':
      return new ModelError('final', "was stopped by its provider's content filter.");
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

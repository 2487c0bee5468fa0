import type { OpenAI } from 'openai';
import { messageOf } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { ModelSettings } from '../core/settings.js';
import { formatDuration } from '../core/values/duration.js';
import { MODEL_TIMEOUT_MS } from '../core/waits/model.js';
import { Trouble } from './trouble.js';

const DEFAULT_BASE_URL = 'https://api.openai.com/v1';
const LARGEST_BODY = 2 * 1024 * 1024;

export interface HttpReply {
  status: number;
  headers: Headers;
  body: string;
}

/** Sends one chat request and gives back whatever came, uninterpreted. The deadline covers the body. */
export async function post(
  settings: ModelSettings,
  request: JsonObject,
  signal: AbortSignal,
): Promise<HttpReply> {
  const { OpenAI, APIError } = await import('openai');
  const { baseUrl = DEFAULT_BASE_URL, timeout = MODEL_TIMEOUT_MS } = settings;
  if (/[^ -~]/.test(settings.apiKey ?? '')) {
    throw new Trouble(
      'lasting',
      'cannot be asked: OPENAI_API_KEY has a line break or a stray character in it.',
    );
  }
  const deadline = AbortSignal.timeout(timeout);
  try {
    const client: OpenAI = new OpenAI({
      baseURL: baseUrl,
      apiKey: 'set by ownFetch',
      fetch: ownFetch(settings.apiKey),
      // The package's own retries cannot be counted, capped or interrupted.
      maxRetries: 0,
      logLevel: 'off',
      timeout: timeout * 2,
    });
    const response = await client
      .post('/chat/completions', { body: request, signal: AbortSignal.any([signal, deadline]) })
      .asResponse();
    return { status: response.status, headers: response.headers, body: await response.text() };
  } catch (error) {
    signal.throwIfAborted();
    if (deadline.aborted) {
      const advice = 'If it is only slow, raise model.timeout in the config.';
      throw new Trouble('final', `did not finish its reply in ${formatDuration(timeout)}. ${advice}`);
    }
    if (error instanceof APIError && error.status && error.headers) {
      return { status: error.status, headers: error.headers, body: String(error.error) };
    }
    const cause = rootCause(error);
    if (cause instanceof Trouble) throw cause;
    const detail = `${baseUrl} (${messageOf(cause)})`.replace(/\/\/[^/\s]*@/g, '//');
    throw new Trouble(
      'passing',
      `could not be reached at ${detail}. Check OPENAI_BASE_URL, and that the server is up.`,
    );
  }
}

/**
 * Replaces the package's headers, which it fills from `process.env`, and hands it each error
 * body as plain text, since it throws away those that are not in OpenAI's shape.
 */
function ownFetch(apiKey: string | undefined): typeof fetch {
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'taskrun',
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
  };
  return async (url, init) => {
    const response = await fetch(url, { ...init, headers });
    const text = await boundedText(response);
    return new Response(response.ok ? text || null : JSON.stringify({ error: text }), response);
  };
}

function boundedText(response: Response): Promise<string> {
  let bytes = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      bytes += chunk.length;
      if (bytes > LARGEST_BODY) throw new Trouble('final', 'sent over 2 MB, and its reply had not ended.');
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(meter)).text();
}

function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? rootCause(inner) : error;
}

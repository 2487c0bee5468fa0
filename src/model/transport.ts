import type { Dispatcher, Response } from 'undici';
import { messageOf } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { ModelSettings } from '../core/settings.js';
import { formatDuration } from '../core/values/duration.js';
import { MODEL_TIMEOUT_MS } from '../core/waits/model.js';
import { addressOf } from './address.js';
import { ModelError } from './errors.js';
import { proxyFor } from './proxy.js';

const LARGEST_BODY = 2 * 1024 * 1024;
/** undici would end any request after five minutes, whatever `model.timeout` says. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

export interface HttpResponse {
  status: number;
  headers: Pick<Headers, 'get'>;
  body: string;
}

/** By proxy, so that connections are used again. */
const dispatchers = new Map<string | undefined, Dispatcher>();

async function dispatcherFor(proxy: string | undefined): Promise<Dispatcher> {
  const { Agent, ProxyAgent } = await import('undici');
  if (proxy && !(/^https?:/i.test(proxy) && URL.canParse(proxy))) {
    throw new ModelError(
      'outage',
      'cannot be asked: HTTPS_PROXY or HTTP_PROXY must be an address, as in http://proxy:3128.',
    );
  }
  const dispatcher =
    dispatchers.get(proxy) ??
    (proxy ? new ProxyAgent({ uri: proxy, ...NO_TIMEOUTS }) : new Agent(NO_TIMEOUTS));
  dispatchers.set(proxy, dispatcher);
  return dispatcher;
}

/** Sends one request and gives back whatever came, uninterpreted. The deadline covers the body. */
export async function send(
  settings: ModelSettings,
  route: Parameters<typeof addressOf>[1],
  request: JsonObject | undefined,
  signal: AbortSignal,
): Promise<HttpResponse> {
  const { timeout = MODEL_TIMEOUT_MS } = settings;
  if (/[^ -~]/.test(settings.apiKey ?? '')) {
    throw new ModelError(
      'outage',
      'cannot be asked: OPENAI_API_KEY has a line break or a stray character in it.',
    );
  }
  const { url, headers } = addressOf(settings, route);
  const proxy = proxyFor(url);
  // Most runs ask no model, and need not load it.
  const [{ fetch }, dispatcher] = await Promise.all([import('undici'), dispatcherFor(proxy)]);
  const deadline = AbortSignal.timeout(timeout);
  try {
    const response = await fetch(url, {
      method: request ? 'POST' : 'GET',
      headers: {
        accept: 'application/json',
        'content-type': 'application/json',
        'user-agent': 'taskrun',
        ...headers,
      },
      body: request && JSON.stringify(request),
      // A redirect to another host drops only the `authorization` header.
      redirect: 'api-key' in headers ? 'manual' : 'follow',
      signal: AbortSignal.any([signal, deadline]),
      dispatcher,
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
    const way = proxy ? ` through the proxy ${new URL(proxy).host}` : '';
    const detail = `${url.origin}${url.pathname}${way} (${messageOf(cause)})`.replace(/\/\/[^/\s]*@/g, '//');
    throw new ModelError(
      'transient',
      `could not be reached at ${detail}. Check OPENAI_BASE_URL, and that the server is up.`,
    );
  }
}

async function boundedText({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > LARGEST_BODY) throw new ModelError('final', 'sent over 2 MB, and its reply had not ended.');
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? rootCause(inner) : error;
}

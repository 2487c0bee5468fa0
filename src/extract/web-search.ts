import type { Deadline } from '../core/deadline.js';
import { messageOf, TaskError } from '../core/errors.js';
import { isRecord, type Json, type JsonObject, parseJson } from '../core/json.js';
import type { SearchSettings } from '../core/settings.js';
import { clip, quoted } from '../core/text.js';
import { SEARCH_RETRY_MS } from '../core/waits/model.js';
import type { StepContext } from '../steps/context.js';

interface Provider {
  name: string;
  usualUrl?: string;
  /** The environment variable for its key, if it needs one. */
  keyName?: string;
  path: string;
  request(query: string, count: number, key: string): { params?: Record<string, string>; init?: RequestInit };
  /** Undefined for a reply that is not this provider's. */
  results(reply: JsonObject): Json | undefined;
  snippetKey: string;
}

const PROVIDERS: Record<SearchSettings['provider'], Provider> = {
  searxng: {
    name: 'SearXNG',
    path: '/search',
    request: (q) => ({ params: { q, format: 'json' } }),
    results: (reply) => reply.results,
    snippetKey: 'content',
  },
  tavily: {
    name: 'Tavily',
    usualUrl: 'https://api.tavily.com',
    keyName: 'TAVILY_API_KEY',
    path: '/search',
    request: (query, count, key) => ({
      init: {
        method: 'POST',
        headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
        body: JSON.stringify({ query, max_results: count }),
      },
    }),
    results: (reply) => reply.results,
    snippetKey: 'content',
  },
  brave: {
    name: 'Brave',
    usualUrl: 'https://api.search.brave.com',
    keyName: 'BRAVE_API_KEY',
    path: '/res/v1/web/search',
    request: (q, count, key) => ({
      params: { q, count: String(count) },
      init: { headers: { 'x-subscription-token': key, accept: 'application/json' } },
    }),
    results: ({ web, type }) => (isRecord(web) ? web.results : type === 'search' ? [] : undefined),
    snippetKey: 'description',
  },
};

type Hit = { title: string; url: string; snippet: string };

const TRACKING = /^(utm_\w+|gclid|fbclid|msclkid|mc_[ce]id)(=|$)/i;
const MARKUP = /<\/?(b|strong|em|i|u|mark|span|a|p|br|div)(\s[^<>]*)?\/?>/gi;

/** Web pages only, each once, in plain text and without tracking parameters. */
async function cleanHits(results: Json[], snippetKey: string): Promise<Hit[]> {
  const { decodeHTML } = await import('entities');
  const plain = (value: Json | undefined, length: number) =>
    typeof value === 'string' ? clip(decodeHTML(value.replace(MARKUP, '')), length) : '';
  const hits = new Map<string, Hit>();
  for (const result of results.filter(isRecord)) {
    const url = URL.canParse(String(result.url)) ? new URL(String(result.url)) : undefined;
    if (!url || !/^https?:$/.test(url.protocol)) continue;
    url.search = url.search
      .slice(1)
      .split('&')
      .filter((pair) => !TRACKING.test(pair))
      .join('&');
    // Only an app's route makes another page of one address.
    if (!/^#[/!]/.test(url.hash)) url.hash = '';
    const page = url.host.replace(/^www\./, '') + url.pathname.replace(/\/$/, '') + url.search + url.hash;
    const hit = {
      title: plain(result.title, 200) || url.host,
      url: url.href,
      snippet: plain(result[snippetKey], 500),
    };
    if (!hits.has(page)) hits.set(page, hit);
  }
  return [...hits.values()];
}

export const MAX_HITS = 20;
const TRIES = 3;

type Searcher = Pick<StepContext, 'task' | 'deadline' | 'secrets'>;

const searchError = (message: string) => new TaskError('SEARCH_ERROR', message);

/** Empty only when the provider really found nothing. Any provider error throws SEARCH_ERROR. */
export async function searchWeb(query: string, context: Searcher, count = 10): Promise<Hit[]> {
  const { search } = context.task.settings;
  if (!search)
    throw searchError('No search provider is set. Set SEARXNG_URL, TAVILY_API_KEY or BRAVE_API_KEY.');
  if (search.apiKey) context.secrets.add(search.apiKey);
  if (context.secrets.areIn(query))
    throw new TaskError('BAD_VALUE', 'The query holds a secret, so it is not sent to the search provider.');

  const { name, results, snippetKey } = PROVIDERS[search.provider];
  const body = await fetchReply(search, query, count, context.deadline);
  const reply = parseJson(body);
  const found = isRecord(reply) ? results(reply) : undefined;
  if (!isRecord(reply) || !Array.isArray(found))
    throw searchError(`${name} did not answer with results: ${quoted(body)}`);
  const hits = await cleanHits(found, snippetKey);
  const silent = [reply.unresponsive_engines ?? []].flat(2);
  if (hits.length === 0 && silent.length > 0)
    throw searchError(`${name} found nothing, and some of its engines failed: ${clip(silent.join(', '))}.`);
  return hits.slice(0, count);
}

async function fetchReply(
  search: SearchSettings,
  query: string,
  count: number,
  deadline: Deadline,
): Promise<string> {
  const { name, usualUrl, keyName, path, request } = PROVIDERS[search.provider];
  const base = search.url ?? usualUrl;
  if (!base) throw searchError(`${name} needs an address. Set SEARXNG_URL, or search.url in the config.`);
  if (keyName && !search.apiKey) throw searchError(`${name} needs a key. Set ${keyName}.`);
  const { params = {}, init } = request(query, count, search.apiKey ?? '');
  const url = new URL(base);
  const folder = url.pathname.replace(/\/+$/, '');
  url.pathname = folder.endsWith(path) ? folder : folder + path;
  for (const [key, value] of Object.entries(params)) url.searchParams.set(key, value);

  const timeout = AbortSignal.timeout(Math.ceil(deadline.left));
  const signal = AbortSignal.any([deadline.signal, timeout]);
  for (let tries = 1; ; tries++) {
    // A redirect would take the key along to another host.
    const { status, body } = await fetch(url, { ...init, signal, redirect: keyName ? 'manual' : 'follow' })
      .then(async (response) => ({ status: response.status, body: await response.text() }))
      .catch((error) => {
        deadline.signal.throwIfAborted();
        const why = timeout.aborted
          ? `did not answer within ${deadline}`
          : `could not be reached: ${messageOf(error.cause ?? error)}`;
        throw searchError(`${name} at ${url.origin} ${why}.`);
      });
    if (status === 200) return body;
    if ((status === 429 || status >= 502) && tries < TRIES && deadline.left > 2 * SEARCH_RETRY_MS) {
      await deadline.sleep(SEARCH_RETRY_MS);
      continue;
    }
    const remedy = keyName ? ` Check ${keyName}.` : ' List "json" under search.formats in its settings.yml.';
    throw searchError(
      `${name} answered with HTTP ${status}: ${quoted(body)}.${status === 401 || status === 403 ? remedy : ''}`,
    );
  }
}

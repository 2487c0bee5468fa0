import type { Deadline } from '../../core/deadline.js';
import { messageOf, TaskError } from '../../core/errors.js';
import { isRecord, parseJson } from '../../core/json.js';
import type { SearchSettings } from '../../core/settings.js';
import { clip, quoted } from '../../core/text.js';
import { SEARCH_RETRY_MS } from '../../core/waits/model.js';
import type { StepContext } from '../../steps/context.js';
import { cleanHits, type Hit } from './hits.js';
import { PROVIDERS } from './providers.js';

export const MOST_HITS = 20;
const TRIES = 3;

type Searcher = Pick<StepContext, 'task' | 'deadline' | 'secrets'>;

const trouble = (message: string) => new TaskError('SEARCH_ERROR', message);

/** Empty only when the provider really found nothing. Any trouble with it throws SEARCH_ERROR. */
export async function searchWeb(query: string, context: Searcher, count = 10): Promise<Hit[]> {
  const { search } = context.task.settings;
  if (!search) throw trouble('No search provider is set. Set SEARXNG_URL, TAVILY_API_KEY or BRAVE_API_KEY.');
  if (search.apiKey) context.secrets.add(search.apiKey);
  if (context.secrets.areIn(query))
    throw new TaskError('BAD_VALUE', 'The query holds a secret, so it is not sent to the search provider.');

  const { name, results, snippetKey } = PROVIDERS[search.provider];
  const body = await fetchReply(search, query, count, context.deadline);
  const reply = parseJson(body);
  const found = isRecord(reply) ? results(reply) : undefined;
  if (!isRecord(reply) || !Array.isArray(found))
    throw trouble(`${name} did not answer with results: ${quoted(body)}`);
  const hits = await cleanHits(found, snippetKey);
  const silent = [reply.unresponsive_engines ?? []].flat(2);
  if (hits.length === 0 && silent.length > 0)
    throw trouble(`${name} found nothing, and its engines are in trouble: ${clip(silent.join(', '))}.`);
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
  if (!base) throw trouble(`${name} needs an address. Set SEARXNG_URL, or search.url in the config.`);
  if (keyName && !search.apiKey) throw trouble(`${name} needs a key. Set ${keyName}.`);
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
        throw trouble(`${name} at ${url.origin} ${why}.`);
      });
    if (status === 200) return body;
    if ((status === 429 || status >= 502) && tries < TRIES && deadline.left > 2 * SEARCH_RETRY_MS) {
      await deadline.sleep(SEARCH_RETRY_MS);
      continue;
    }
    const remedy = keyName ? ` Check ${keyName}.` : ' List "json" under search.formats in its settings.yml.';
    throw trouble(
      `${name} answered with HTTP ${status}: ${quoted(body)}.${status === 401 || status === 403 ? remedy : ''}`,
    );
  }
}

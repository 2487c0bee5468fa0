import { SEARCH_PROVIDERS, type SearchSettings } from '../core/settings.js';
import type { Problem } from '../core/source.js';
import type { Config } from './config.js';
import { addressComplaint } from './schema/config-shape.js';

/** With no provider named, it is the first that the environment has an address or a key for. */
export function resolveSearch(
  variable: (...names: string[]) => string | undefined,
  { base, profile }: Config,
  problems: Problem[],
): SearchSettings | undefined {
  const written = profile.search ?? base.search;
  const given = {
    searxng: variable('SEARXNG_URL'),
    tavily: variable('TAVILY_API_KEY'),
    brave: variable('BRAVE_API_KEY', 'BRAVE_SEARCH_API_KEY'),
  };
  const name = variable('TASKRUN_SEARCH')?.toLowerCase() ?? written?.provider;
  const provider = SEARCH_PROVIDERS.find((each) => (name ? each === name : given[each]));
  if (name && !provider)
    problems.push({ message: `TASKRUN_SEARCH takes one of ${SEARCH_PROVIDERS.join(', ')}.` });
  if (!provider) return undefined;
  // An address that was written for one provider must not be sent another's key.
  const writtenUrl = provider === written?.provider ? written.url : undefined;
  if (provider !== 'searxng') return { provider, url: writtenUrl, apiKey: given[provider] };
  if (given.searxng && addressComplaint(given.searxng))
    problems.push({ message: 'SEARXNG_URL must be a whole address, as in http://localhost:8080.' });
  return { provider, url: given.searxng ?? writtenUrl };
}

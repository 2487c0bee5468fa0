import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import type { SearchSettings } from '../../core/settings.js';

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

export const PROVIDERS: Record<SearchSettings['provider'], Provider> = {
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

import { wantedText } from '../checks/see.js';
import { TaskError } from '../core/errors.js';
import { integer, optional, refine, required, text } from '../core/shape.js';
import { quoted } from '../core/text.js';
import { MAX_HITS, searchWeb } from '../extract/web-search.js';
import { dataName, defineStep } from '../steps/definition.js';

const most = refine(integer(1), (count) =>
  count > MAX_HITS ? `One search gives at most ${MAX_HITS} results.` : undefined,
);

export const search = defineStep({
  key: 'search',
  example: '{ search: solar panel prices, save: hits }',
  fields: {
    search: required(text, 'Search the web with SearXNG, Tavily or Brave.'),
    save: required(dataName, 'Save the results (title, url and snippet) under this name.'),
    max: optional(most, 'How many results to keep. Default: 10.'),
  },
  effect: 'none',
  isReadOnly: true,
  label: (args) => `search ${args.search}`,
  async act(args, context) {
    const query = wantedText(args.search, context);
    const hits = await searchWeb(query, context, args.max);
    context.scope.save(args.save, hits);
    if (hits.length === 0)
      throw new TaskError('ACTION_FAILED', `The search for ${quoted(query)} found nothing.`);
  },
  plan: {
    help: 'search the web for "text"',
    isOffered: (settings) => settings.search !== undefined,
    text: 'query',
    args: (_, search) => ({ search, save: 'hits' }),
  },
});

import { amount, byKind, flag, list, object, optional, type Read, required, text } from '../../core/shape.js';
import { counted } from '../../core/text.js';
import { parsePath } from '../../core/values/path.js';
import type { Scope } from '../../core/values/scope.js';
import { defineCheck, type Observation } from '../definition.js';
import { fieldPath } from '../field.js';
import { wholeNumber } from '../matchers/definition.js';
import { type Citations, readCitations, type Shortfall } from './data.js';

const options = object({
  text: required(
    fieldPath,
    'The extracted field that holds the text. Read it `as: markdown` to keep its links.',
  ),
  sources: required(fieldPath, 'The extracted list of sources: addresses, or records with a `url`.'),
  min: optional(amount, 'The minimum number of distinct sources. Default: 1.'),
  domains: optional(
    byKind<string | string[]>({ scalar: text, list: list(text) }),
    'The domains that all sources must be on, or the minimum number of different domains.',
  ),
  reachable: optional(flag, 'Check that every source can be loaded.'),
  supported: optional(flag, 'Have the model check that each cited sentence is supported by its source.'),
});

export type CitationOptions = Read<typeof options>;

function read(args: CitationOptions, scope: Scope): Citations | Shortfall {
  const domains = [args.domains ?? []].flat().map((domain) => scope.text(domain));
  return readCitations(scope.data, {
    text: args.text,
    sources: args.sources,
    min: args.min === undefined ? 1 : wholeNumber(args.min, scope),
    domains: /^\d*$/.test(domains.join()) ? Number(domains.join()) : domains,
  });
}

function observationOf(found: Citations | Shortfall): Observation {
  if ('expected' in found) return { holds: false, ...found };
  const actual = `${counted(found.markers, 'marker')} and ${counted(found.urls.length, 'source')}`;
  return { holds: true, expected: 'a source for every marker', actual };
}

/** All of the check but `reachable` and `supported`. It needs no browser, network or model. */
export function observeCitationData(args: CitationOptions, scope: Scope): Observation {
  return observationOf(read(args, scope));
}

export const citations = defineCheck({
  key: 'citations',
  example: 'citations: { text: answer, sources: sources, min: 3 }',
  fields: {
    citations: required(
      options,
      'There are enough sources, the text cites some, and every marker in it has its source.',
    ),
  },
  reads: 'data',
  asksModel: (args) => args.citations.supported === true,
  label: (args) => `citations in ${args.citations.text}`,
  covers: ({ citations: args }, name) =>
    [args.text, args.sources].some((path) => parsePath(path)?.[0] === name),
  async observe({ citations: args }, context) {
    const found = read(args, context.scope);
    const onData = observationOf(found);
    if ('expected' in found || !(args.reachable || args.supported)) return onData;

    const { judgeSupport, loadAll } = await import('./online.js');
    const cited = new Set(args.supported ? [...found.sentences.values()].flatMap((urls) => [...urls]) : []);
    const loaded = await loadAll(args.reachable ? found.urls : [...cited], (url) => cited.has(url), context);
    if (!(loaded instanceof Map)) return loaded;
    if (!args.supported) return { ...onData, actual: `${onData.actual}, all loaded` };
    const actual = `${onData.actual}; ${counted(found.sentences.size, 'sentence')} supported`;
    return { ...onData, actual, ...(await judgeSupport(found, loaded, context)) };
  },
});

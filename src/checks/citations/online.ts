// The parts of `citations` that load the sources.
import { TaskError } from '../../core/errors.js';
import { clip, isBlank, quoted } from '../../core/text.js';
import type { Evidence, Question } from '../../core/verdict.js';
import { holds } from '../../model/index.js';
import type { CheckContext, Observation } from '../definition.js';
import { describeVerdict } from '../verify.js';
import type { Citations } from './data.js';
import { addressesOf, guardFor } from './guard.js';
import { type Loaded, loadSource, MOST_BYTES } from './load.js';
import { textOf } from './source-text.js';

const AT_ONCE = 6;

/** Gives what was loaded, or the finding for the first source that was not. */
export async function loadAll(
  urls: string[],
  needsBody: (url: string) => boolean,
  { spec, deadline }: CheckContext,
): Promise<Map<string, Loaded> | Observation> {
  const mayReach = guardFor(await addressesOf(spec.hosts));
  const loaded = new Map<string, Loaded>();
  for (let from = 0; from < urls.length; from += AT_ONCE) {
    const batch = urls.slice(from, from + AT_ONCE).map(async (url) => {
      return [url, await loadSource(url, { mayReach, deadline, needsBody: needsBody(url) })] as const;
    });
    for (const [url, outcome] of await Promise.all(batch)) {
      if ('failure' in outcome)
        return {
          holds: false,
          expected: 'sources that can be loaded',
          actual: `that ${clip(url)} ${outcome.failure}`,
        };
      loaded.set(url, outcome);
    }
  }
  return loaded;
}

async function evidenceOf(url: string, source?: Loaded): Promise<Evidence> {
  const text = source && (await textOf(source));
  if (text && !isBlank(text)) return { label: 'Source text', text };
  throw new TaskError(
    'CHECK_ERROR',
    `${clip(url)} has no text to hold a sentence against. It must be a page that needs no script, plain text or a PDF, of at most ${MOST_BYTES / 1e6} MB.`,
  );
}

/** Asks about each cited sentence, with the sources that it cites as the only evidence. */
export async function judgeSupport(
  { sentences }: Citations,
  loaded: Map<string, Loaded>,
  { judge }: CheckContext,
): Promise<Pick<Observation, 'judge'> | Observation> {
  const texts = new Map<string, Evidence>();
  for (const url of new Set([...sentences.values()].flatMap((urls) => [...urls])))
    texts.set(url, await evidenceOf(url, loaded.get(url)));

  const expected = 'every cited sentence to be borne out by its source';
  const verdicts = [];
  for (const [claim, urls] of sentences) {
    if (isBlank(claim)) return { holds: false, expected, actual: 'a marker with no sentence' };
    const question: Question = {
      kind: 'claim',
      claim,
      evidence: [...urls].flatMap((url) => texts.get(url) ?? []),
    };
    // The lock keeps verdicts under words that the spec has, and so stores nothing of the answer.
    const verdict = await judge.decide('citations', question);
    const { reason, quote, reused } = verdict;
    if (!holds(verdict, question)) {
      const actual = `${describeVerdict(verdict)}, for ${quoted(claim)} in ${clip([...urls].join(', '))}`;
      return { holds: false, expected, actual, judge: { reason: reason || undefined, quote, reused } };
    }
    verdicts.push(verdict);
  }
  const reused = verdicts.every((verdict) => verdict.reused) || undefined;
  return { judge: { quote: verdicts.map(({ quote }) => quote).join(' … '), reused } };
}

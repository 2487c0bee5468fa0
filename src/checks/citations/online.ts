// The parts of `citations` that load the sources.
import iconv from 'iconv-lite';
import { TaskError } from '../../core/errors.js';
import { pdfText } from '../../core/files/pdf.js';
import { clip, isBlank, quoted } from '../../core/text.js';
import type { Evidence, Question } from '../../core/verdict.js';
import { holds } from '../../model/index.js';
import type { CheckContext, Observation } from '../definition.js';
import { describeVerdict } from '../verify.js';
import type { Citations } from './data.js';
import { addressesOf, guardFor, type Loaded, loadSource, MAX_BYTES } from './load.js';

const CONCURRENCY = 6;

/** Gives what was loaded, or the finding for the first source that was not. */
export async function loadAll(
  urls: string[],
  needsBody: (url: string) => boolean,
  { spec, deadline }: CheckContext,
): Promise<Map<string, Loaded> | Observation> {
  const mayReach = guardFor(await addressesOf(spec.hosts));
  const expected = 'sources that can be loaded';
  const loaded = new Map<string, Loaded>();
  for (let from = 0; from < urls.length; from += CONCURRENCY) {
    const batch = urls.slice(from, from + CONCURRENCY).map(async (url) => {
      return [url, await loadSource(url, { mayReach, deadline, needsBody: needsBody(url) })] as const;
    });
    for (const [url, outcome] of await Promise.all(batch)) {
      if ('failure' in outcome)
        return { holds: false, expected, actual: `that ${clip(url)} ${outcome.failure}` };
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
    `${clip(url)} has no text to check a sentence against. It must be a page that needs no script, plain text or a PDF, of at most ${MAX_BYTES / 1e6} MB.`,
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

  const expected = 'every cited sentence to be supported by its source';
  const verdicts = [];
  for (const [claim, urls] of sentences) {
    if (isBlank(claim)) return { holds: false, expected, actual: 'a marker with no sentence' };
    const evidence = [...urls].flatMap((url) => texts.get(url) ?? []);
    const question: Question = { kind: 'claim', claim, evidence };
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

const SKIPPED = ['img', 'nav', 'svg', 'noscript', 'template', 'select', '[hidden]'];

/** Undefined when the source is not text, a web page or a PDF. */
export async function textOf({ type, body }: Loaded): Promise<string | undefined> {
  if (!body) return undefined;
  const start = body.toString('latin1', 0, 2000);
  if (start.startsWith('%PDF')) return pdfText(body).catch(() => undefined);
  if (!/^$|^text\/|xml|json/i.test(type)) return undefined;
  const charset = /charset=["']?([\w-]+)/i.exec(`${type} ${start}`)?.[1] ?? '';
  const text = iconv.decode(body, iconv.encodingExists(charset) ? charset : 'utf8');
  if (type && !/html/i.test(type)) return text;
  const { convert } = await import('html-to-text');
  return convert(text, {
    wordwrap: false,
    limits: { maxDepth: 300 },
    selectors: [
      ...SKIPPED.map((selector) => ({ selector, format: 'skip' })),
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'tr'].map((selector) => ({ selector, format: 'block' })),
      ...['td', 'th'].map((selector) => ({
        selector,
        format: 'inlineSurround',
        options: { prefix: '', suffix: ' ' },
      })),
      { selector: 'a', format: 'inline' },
    ],
  });
}

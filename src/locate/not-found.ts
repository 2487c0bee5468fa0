// Says why a search found nothing to use.
import { unlessGone } from '../browser/page/errors.js';
import type { EntryMatches } from '../browser/queries/query.js';
import { TaskError } from '../core/errors.js';
import { describeEntry, describeTarget, type Intent, type TargetEntry } from '../core/target.js';
import { counted, nameKey, quoted } from '../core/text.js';
import type { Attempt, Search } from './find-element.js';

const MAX_LISTED = 5;
const MAX_CONTROLS = 25;
/** Any element can be read, so there is no list for that. */
const USES: Partial<Record<Intent, string>> = {
  click: 'click',
  hover: 'hover over',
  fill: 'fill',
  select: 'select from',
  toggle: 'check or uncheck',
  upload: 'upload to',
};
const TAG_SELECTOR =
  /^(?:(?:h[1-6]|a|p|div|span|ul|ol|li|table|tbody|tr|td|form|input|textarea|img|main|body)$|(?:[a-z][a-z\d]*(?:[#.][\w-]+|\[.+\])|tbody |[a-z\d]+ > ))/;

export async function explainNotFound(search: Search, { entries }: Attempt): Promise<TaskError> {
  const { target, deadline, impatient, patience } = search;
  const isAmbiguous = entries.some(({ elements }) => elements.length > 1);
  const name = quoted(describeTarget(target));
  const gaveUp = patience !== undefined && deadline.left > 0;
  const waited = impatient
    ? ''
    : gaveUp
      ? ` on the settled page. A run would wait ${deadline} for it`
      : ` within ${deadline}`;
  const headline = isAmbiguous
    ? `Could not tell which element is ${name}. Narrow it with "within", "has" or "nth".`
    : `Could not find ${name}${waited}.`;
  const needsNames = !isAmbiguous && search.intent in USES;
  const names = needsNames || target.some(wordsOf) ? await usableNames(search) : [];
  const hints = target.map((entry) => hintFor(entry, names));
  const lines = await Promise.all(
    target.map((entry, index) => explainEntry(search, entry, entries[index], hints[index])),
  );
  const hasLead = isAmbiguous || hints.some(Boolean) || entries.some(({ hidden }) => hidden > 0);
  if (!hasLead) lines.push(listControls(search.intent, names));
  const counts = entries.map(({ elements }) => elements.length);
  return new TaskError(
    isAmbiguous ? 'TARGET_AMBIGUOUS' : 'TARGET_NOT_FOUND',
    [headline, ...lines.flat()].join('\n'),
    {
      expected: search.many ? 'a visible match' : 'exactly one visible match',
      actual: isAmbiguous ? counted(Math.max(...counts), 'match', 'matches') : 'none',
    },
  );
}

async function explainEntry(
  search: Search,
  entry: TargetEntry,
  matches?: EntryMatches,
  hint = '',
): Promise<string[]> {
  if (!matches) return [];
  const { elements, hidden } = matches;
  const lead = `  ${describeEntry(entry)}: `;
  if (elements.length === 0) {
    const outcome = hidden > 0 ? `${counted(hidden, 'match', 'matches')}, but hidden` : 'no match';
    return [`${lead}${outcome}${hidden > 0 ? '' : hint}`];
  }
  const listed = elements.slice(0, MAX_LISTED);
  const names = await Promise.all(
    listed.map((element) => unlessGone(element.call(search.deadline, 'describe'))),
  );
  const more = elements.length > listed.length ? [`and ${elements.length - listed.length} more`] : [];
  return [
    `${lead}${elements.length} matches`,
    ...[...names.map((name, nth) => `nth ${nth}: ${name ?? '(gone)'}`), ...more].map((line) => `    ${line}`),
  ];
}

/** The names of the visible controls that the verb could use. */
async function usableNames({ tab, intent, deadline }: Search): Promise<string[]> {
  const names = (await unlessGone(tab.callAll(deadline, 'names', intent)))?.flat() ?? [];
  return [...new Set(names)].filter(Boolean);
}

function wordsOf({ by, value, name }: TargetEntry): string | undefined {
  return by === 'role' ? name : /^(words|label|text|placeholder)$/.test(by) ? value : undefined;
}

function hintFor(entry: TargetEntry, names: string[]): string {
  const { by, value } = entry;
  if (by === 'words' && TAG_SELECTOR.test(value))
    return `. These are words; for a selector, write { css: ${JSON.stringify(value)} }`;
  const wanted = wordsOf(entry);
  if (wanted === undefined) return '';
  const similar = names
    .map((each) => ({ each, score: similarity(nameKey(each), nameKey(wanted)) }))
    .filter(({ score }) => score >= 0.45)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3);
  return similar.length > 0 ? `. The page has ${similar.map(({ each }) => quoted(each, 60)).join(', ')}` : '';
}

function listControls(intent: Intent, names: string[]): string[] {
  const use = USES[intent];
  if (!use) return [];
  if (names.length === 0) return [`  The page shows no named control to ${use}.`];
  const listed = names.slice(0, MAX_CONTROLS).map((name) => quoted(name, 40));
  const more = names.length > listed.length ? `, and ${names.length - listed.length} more` : '';
  return [`  Controls to ${use}: ${listed.join(', ')}${more}`];
}

/** The share of letter pairs that two names have in common, from 0 to 1. */
function similarity(a: string, b: string): number {
  const pairsOf = (name: string) => new Set([...name].slice(1).map((char, index) => name[index] + char));
  const [left, right] = [pairsOf(a), pairsOf(b)];
  const shared = [...left].filter((pair) => right.has(pair)).length;
  return Math.max((2 * shared) / (left.size + right.size || 1), a.includes(b) ? 0.5 : 0);
}

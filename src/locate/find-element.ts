import type { PageElement } from '../browser/page/element.js';
import { retryIfGone } from '../browser/page/errors.js';
import { type EntryMatches, query } from '../browser/queries/query.js';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import { describeEntry, describeTarget, type Intent, type Target } from '../core/target.js';

export interface Search {
  tab: Tab;
  /** With its values filled in. */
  target: Target;
  intent: Intent;
  deadline: Deadline;
  /** Any number of matches will do, not just exactly one. */
  many?: boolean;
  /** Give up once the page has settled, instead of waiting for the element to appear. */
  impatient?: boolean;
  /** Give up once the page has stayed settled for this many milliseconds. */
  patience?: number;
  /** An action follows at once. */
  prepares?: boolean;
}

export interface Located {
  elements: [PageElement, ...PageElement[]];
  /** The index of the entry that won. */
  winner: number;
  fellBack: boolean;
  /** True if no better match could appear while the page is still loading. */
  isSure: boolean;
}

export interface Attempt {
  entries: EntryMatches[];
  found?: Located;
}

/** One look, with all entries tried together. An entry with several matches is skipped. */
export async function findNow({ tab, target, intent, deadline, many, prepares }: Search): Promise<Attempt> {
  // It would match nothing, and a check for absence would take that for an answer.
  if (target.some(({ by }) => by === 'look')) {
    throw new TaskError(
      'BAD_SELECTOR',
      '"look" finds only what a step acts on. To check a picture, write "verify" with "look: true".',
    );
  }
  const entries = await retryIfGone(deadline, () => query(tab, target, intent, deadline, prepares));
  for (const [winner, { elements, isSure, fellBack }] of entries.entries()) {
    const readsOne = !many && (intent === 'read' || intent === 'attribute');
    const answer = readsOne ? await tab.completed.among(elements, deadline) : undefined;
    const [first, ...rest] = answer ? [answer] : elements;
    if (!first || (rest.length > 0 && !many)) continue;
    const quality = { fellBack: fellBack || winner > 0, isSure: isSure && winner === 0 };
    return { entries, found: { elements: [first, ...rest], winner, ...quality } };
  }
  return { entries };
}

/** Waits for the chain. Its first entry wins at once, and a later one when the page has settled. */
export async function locate(search: Search): Promise<Attempt> {
  const { tab, deadline, impatient, patience } = search;
  let look = await findNow(search);
  let busyAt = performance.now();
  while (!look.found?.isSure) {
    const isAmbiguous = look.entries.length > 0 && look.entries.every(({ elements }) => elements.length > 1);
    const needsVerdict = look.found !== undefined || impatient || isAmbiguous;
    const work = needsVerdict || patience ? await tab.settler.unfinished(deadline) : [];
    if (work.some(({ kind }) => kind !== 'minor')) busyAt = performance.now();
    if (patience && !needsVerdict && performance.now() - busyAt >= patience) return findNow(search);
    const isSettled = needsVerdict && work.length === 0;
    if (!isSettled && !(await deadline.poll())) break;
    look = await findNow(search);
    // Only a look that was taken after the page settled is final.
    if (isSettled && (look.found || impatient || isAmbiguous)) break;
  }
  return look;
}

/** What to tell a reader when the chain's first choice was not the one that won. */
export function fallbackNote(
  target: Target,
  { winner, fellBack }: Pick<Located, 'winner' | 'fellBack'>,
): string | undefined {
  const entry = target[winner];
  if (!fellBack || !entry) return undefined;
  return winner > 0
    ? `Fell back from ${describeTarget(target)} to ${describeEntry(entry)}.`
    : `The "within" chain of ${describeEntry(entry)} fell back to a later entry.`;
}

import type { PageElement } from '../browser/page/element.js';
import { query } from '../browser/queries/query.js';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import type { Target } from '../core/target.js';
import { isBlank } from '../core/text.js';
import type { Change } from '../injected/activity/changes.js';
import type { Sources } from './progress.js';

export interface Answer extends Change {
  element: PageElement;
  /** The index of the chain's entry that found it, and all that this entry matches. */
  winner: number;
  fellBack: boolean;
  matches: PageElement[];
}

/** The target's matches, a list for each entry of its chain. */
export async function matchesOf(tab: Tab, target: Target, deadline: Deadline): Promise<Answer[][]> {
  const entries = await query(tab, target, 'read', deadline);
  return Promise.all(
    entries.map(({ elements, fellBack }, winner) =>
      Promise.all(
        elements.map(async (element) => ({
          ...(await element.call(deadline, 'changeOf', tab.traffic.actionAt)),
          element,
          winner,
          fellBack: fellBack || winner > 0,
          matches: elements,
        })),
      ),
    ),
  );
}

/** The last match that the action brought. Thinking comes before the answer, and may match too. */
export function answerAmong(entries: Answer[][], sources: Sources): Answer | undefined {
  for (const matches of entries) {
    const answer =
      matches.findLast(({ age }) => age === 'new') ??
      matches.findLast(({ age }) => age === 'changed') ??
      matches.findLast(({ age, text }) => age === 'copy' && sources.repeated(text));
    if (answer) return isBlank(answer.text) ? undefined : answer;
  }
  return undefined;
}

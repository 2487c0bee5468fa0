// Finds the answer among a target's matches: all that the last action's turn added.

import type { PageElement } from '../browser/page/element.js';
import { query } from '../browser/queries/query.js';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import type { Target } from '../core/target.js';
import { isBlank } from '../core/text.js';
import type { Change } from '../injected/activity/changes.js';
import type { Reply } from '../injected/chat/reply.js';
import type { Ref } from '../injected/refs.js';
import type { Sources } from './progress.js';

interface Match extends Change {
  element: PageElement;
}

/** What one entry of the chain matches. */
export interface Candidates {
  matches: Match[];
  fellBack: boolean;
}

export interface Answer extends Omit<Change, 'age'> {
  /** The index of the chain's entry that found it. */
  winner: number;
  fellBack: boolean;
  /** Every bubble of the turn, with thinking and tool calls. */
  bubbles: Ref[];
  reply: Omit<Reply, 'entry'>;
}

export async function candidatesFor(tab: Tab, target: Target, deadline: Deadline): Promise<Candidates[]> {
  const withChange = async (element: PageElement) => ({
    ...(await element.call(deadline, 'changeOf', tab.traffic.actionAt)),
    element,
  });
  const entries = await query(tab, target, 'read', deadline);
  return Promise.all(
    entries.map(async ({ elements, fellBack }) => ({
      matches: await Promise.all(elements.map(withChange)),
      fellBack,
    })),
  );
}

function lastBrought(matches: Match[], sources: Sources): Match | undefined {
  return (
    matches.findLast(({ age }) => age === 'new') ??
    matches.findLast(({ age }) => age === 'changed') ??
    matches.findLast(({ age, text }) => age === 'copy' && sources.repeated(text))
  );
}

export async function answerAmong(
  entries: Candidates[],
  sources: Sources,
  since: number,
  deadline: Deadline,
): Promise<Answer | undefined> {
  for (const [winner, entry] of entries.entries()) {
    const last = lastBrought(entry.matches, sources);
    if (!last) continue;
    if (isBlank(last.text)) return undefined;

    const matches = entry.matches.filter(({ element }) => element.frame === last.element.frame);
    const refs = matches.map(({ element }) => element.ref);
    const { bubbles, prose } =
      refs.length > 1
        ? await last.element.call(deadline, 'turnOf', refs, since)
        : { bubbles: refs, prose: refs };
    const turn = matches.filter(({ element }) => bubbles.includes(element.ref));
    const said = turn.filter(
      ({ element, text }) => prose.includes(element.ref) && !isBlank(text) && !sources.isThought(text),
    );
    // A target that matches nothing but thinking is meant for it.
    const parts = said.length > 0 ? said : turn.slice(-1);
    return {
      text: parts.map(({ text }) => text).join('\n'),
      changedAt: Math.max(...parts.map(({ changedAt }) => changedAt)),
      isBusy: turn.some(({ isBusy }) => isBusy),
      winner,
      fellBack: entry.fellBack || winner > 0,
      bubbles,
      reply: {
        matches: refs,
        parts: parts.map((part) => ({ index: matches.indexOf(part), text: part.text })),
      },
    };
  }
  return undefined;
}

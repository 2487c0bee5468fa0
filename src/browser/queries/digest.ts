// What a model is shown of a page: numbered controls and the text that matters, cut to a budget.

import type { Frame } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { clip } from '../../core/text.js';
import type { DigestEntry, DigestRequest } from '../../injected/digest/index.js';
import type { ControlFacts } from '../../injected/digest/survey.js';
import type { Ref } from '../../injected/refs.js';
import { PageElement } from '../page/element.js';
import { retryIfGone, unlessGone } from '../page/errors.js';
import { callFrame } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';

export interface Control extends ControlFacts {
  element: PageElement;
}

export interface Digest {
  /** A line per item, in the page's order. Page text is always in quotes, so it cannot pose as a control. */
  text: string;
  /** The control numbered `n` is at `n - 1`. */
  controls: Control[];
  /** For the `shown` of a request for more. */
  refs: Ref[];
  omitted: number;
}

/** In characters. What has not changed since the last turn, and bears on nothing, gets the least room. */
const BUDGET = { unchanged: 1500, usual: 3700, relevantOnLargePage: 7500 };
const LARGE_PAGE = 500;
/** For an item's number and line break. */
const OVERHEAD = 9;

type Entry = DigestEntry & { frame: Frame; line: string };

function lineOf({ text = '', control, isRelevant }: DigestEntry): string {
  const quote = (words: string, length: number) => JSON.stringify(clip(words, length));
  if (!control) return `"${clip(text, isRelevant ? 400 : 200)}"`;
  const { role, name, state, context } = control;
  return [role, name && quote(name, 100), state, context && `in ${quote(context, 120)}`]
    .filter(Boolean)
    .join(' ');
}

function cut(entries: Entry[], isLarge: boolean): Set<Entry> {
  const kept = new Set<Entry>();
  let size = 0;
  for (const entry of entries.toSorted((a, b) => b.score - a.score)) {
    const { control, line, isNew, isRelevant } = entry;
    const isStale = isNew === false && !isRelevant && (control?.use ?? 'click') === 'click';
    const room = isStale
      ? BUDGET.unchanged
      : isRelevant && isLarge
        ? BUDGET.relevantOnLargePage
        : BUDGET.usual;
    if (size + line.length + OVERHEAD > room) continue;
    size += line.length + OVERHEAD;
    kept.add(entry);
  }
  return kept;
}

/** Drops text that is said twice, or that a control's row already tells. */
function withoutRepeats(entries: Entry[]): Entry[] {
  const rows = entries.flatMap(({ control }) => (control?.context ? clip(control.context, 120) : []));
  const said = new Set<string>();
  return entries.filter(({ text }, index) => {
    if (text === undefined) return true;
    // A short text beside a control may be its caption, however often it is said.
    const isRepeat = said.has(text) && (text.length > 20 || !entries[index + 1]?.control);
    said.add(text);
    return !isRepeat && !rows.some((row) => row.includes(text));
  });
}

/** One call to each frame that can be seen. */
export function takeDigest(tab: Tab, request: DigestRequest, deadline: Deadline): Promise<Digest> {
  return retryIfGone(deadline, async () => {
    const parts = await Promise.all(
      (await tab.frames(deadline)).map(async (frame) => {
        const asked = callFrame(frame, deadline, 'digest', request);
        const { entries = [], unseen = 0 } = (await (frame.parentFrame() ? unlessGone(asked) : asked)) ?? {};
        const inOrder = entries.sort((a, b) => a.order - b.order);
        return { unseen, entries: inOrder.map((entry): Entry => ({ ...entry, frame, line: lineOf(entry) })) };
      }),
    );
    const entries = withoutRepeats(parts.flatMap((part) => part.entries));
    const unseen = parts.reduce((sum, part) => sum + part.unseen, 0);
    const kept = cut(entries, entries.length + unseen > LARGE_PAGE);
    const shown = entries.filter((entry) => kept.has(entry));

    const controls: Control[] = [];
    const lines = shown.map(({ control, frame, ref, line, isNew }) => {
      const number = control
        ? `[${controls.push({ ...control, element: new PageElement(frame, ref) })}] `
        : '';
      return `${isNew ? '+' : ''}${number}${line}`;
    });
    const omitted = unseen + entries.length - shown.length;
    if (omitted > 0) lines.push(`(${omitted} more items are not shown)`);
    return { text: lines.join('\n'), controls, refs: shown.map(({ ref }) => ref), omitted };
  });
}

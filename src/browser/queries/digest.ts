// What a model is shown of a page: numbered controls and the text that matters, cut to a budget.

import type { Frame } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { clip } from '../../core/text.js';
import type { ControlFacts } from '../../injected/digest/control-facts.js';
import type { DigestEntry, DigestRequest, Placing } from '../../injected/digest/index.js';
import type { Ref } from '../../injected/refs.js';
import { PageElement } from '../page/element.js';
import { retryIfGone, unlessGone } from '../page/errors.js';
import { asElement } from '../page/frames.js';
import { callFrame } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';

export interface Control extends ControlFacts {
  element: PageElement;
}

export interface Digest {
  /**
   * A line per item: what is on top, then the page in its order, with controls that have no name last.
   * Page text is always in quotes, so it cannot pose as a control.
   */
  text: string;
  /** The control numbered `n` is at `n - 1`. */
  controls: Control[];
  /** For the `shown` of a request for more. */
  refs: Ref[];
  omitted: number;
}

/** In characters. */
const DEFAULT_ROOM = 7500;
const USUAL_ROOM = 3700;
/** What has not changed since the last turn, and bears on nothing, gets this share of the usual room. */
const UNCHANGED_SHARE = 0.4;
const LARGE_PAGE = 500;
/** For the entries of a frame that is in a dialog. */
const ON_TOP_BONUS = 30;
/** For an item's number and line break. */
const OVERHEAD = 9;

type Entry = DigestEntry & { frame: Frame; line: string };

function lineOf({ text = '', control, isRelevant, isCovered }: DigestEntry): string {
  const quote = (words: string, length: number) => JSON.stringify(clip(words, length));
  if (!control) return `"${clip(text, isRelevant ? 400 : 200)}"`;
  const { role, name, state, context } = control;
  return [
    role,
    name && quote(name, 100),
    state,
    context && `in ${quote(context, 120)}`,
    isCovered && '(covered)',
  ]
    .filter(Boolean)
    .join(' ');
}

/** A Chinese character takes as much of a model's context as three letters do. */
const sizeOf = (line: string) => line.length + 2 * (line.match(/[\u2e80-\uffff]/g)?.length ?? 0) + OVERHEAD;

/** Only what is on top, or bears on the task on a large page, may use all of the room. */
function cut(entries: Entry[], isLarge: boolean, room: number): Set<Entry> {
  const usual = Math.min(room, Math.max(USUAL_ROOM, room / 2));
  const kept = new Set<Entry>();
  let size = 0;
  for (const entry of entries.toSorted((a, b) => b.score - a.score)) {
    const { control, line, isNew, isRelevant, level } = entry;
    const isStale = isNew === false && !isRelevant && (control?.use ?? 'click') === 'click';
    const limit = level > 0 || (isRelevant && isLarge) ? room : isStale ? usual * UNCHANGED_SHARE : usual;
    if (size + sizeOf(line) > limit) continue;
    size += sizeOf(line);
    kept.add(entry);
  }
  return kept;
}

/** Drops text that is said twice, or that a control's row already tells. */
function withoutRepeats(entries: Entry[]): Entry[] {
  const rows = entries.flatMap(({ control }) =>
    control?.isNamed && control.context ? clip(control.context, 120) : [],
  );
  const said = new Set<string>();
  return entries.filter(({ text }, index) => {
    if (text === undefined) return true;
    // A short text beside a control may be its caption, however often it is said.
    const isRepeat = said.has(text) && (text.length > 20 || !entries[index + 1]?.control);
    said.add(text);
    return !isRepeat && !rows.some((row) => row.includes(text));
  });
}

/** The entries of every frame that can be seen. A frame is as covered, or as high, as its element is. */
async function entriesOf(tab: Tab, request: DigestRequest, deadline: Deadline) {
  const frames = await tab.frames(deadline);
  const parts = await Promise.all(
    frames.map(async (frame) => {
      const children = frames.filter((each) => each.parentFrame() === frame);
      const asked = Promise.all(children.map((child) => tab.ownerOf(child, deadline))).then((owners) =>
        callFrame(frame, deadline, 'digest', request, ...owners.map(asElement)),
      );
      return { frame, children, part: await (frame.parentFrame() ? unlessGone(asked) : asked) };
    }),
  );
  const all = { entries: [] as Entry[], unseen: 0, hasCovered: false };
  const placings = new Map<Frame | undefined, Placing>();
  for (const { frame, children, part } of parts) {
    const outer = placings.get(frame) ?? { level: 0, isCovered: false };
    const within = ({ level, isCovered }: Placing) => ({
      level: level + outer.level,
      isCovered: isCovered || outer.isCovered,
    });
    for (const [index, placing] of part?.frames.entries() ?? [])
      placings.set(children[index], within(placing));
    all.hasCovered ||= Boolean(part?.hasCovered) || (outer.isCovered && !request.keepsCovered);
    if (!part || (outer.isCovered && !request.keepsCovered)) continue;
    all.unseen += part.unseen;
    for (const own of part.entries.sort((a, b) => a.order - b.order)) {
      const entry = { ...own, ...within(own), score: own.score + ON_TOP_BONUS * outer.level };
      all.entries.push({ ...entry, frame, line: lineOf(entry) });
    }
  }
  return all;
}

const isNameless = ({ control }: Entry) =>
  control?.name === '' && control.use === 'click' && control.role !== 'canvas';

export function takeDigest(tab: Tab, request: DigestRequest, deadline: Deadline): Promise<Digest> {
  return retryIfGone(deadline, async () => {
    const { unseen, hasCovered, ...all } = await entriesOf(tab, request, deadline);
    const entries = withoutRepeats(all.entries.sort((a, b) => b.level - a.level));
    const kept = cut(entries, entries.length + unseen > LARGE_PAGE, request.room ?? DEFAULT_ROOM);
    const shown = entries
      .filter((entry) => kept.has(entry))
      .sort((a, b) => b.level - a.level || Number(isNameless(a)) - Number(isNameless(b)));

    const controls: Control[] = [];
    const lines = shown.flatMap(({ control, frame, ref, line, isNew, level }, index) => {
      const number = control
        ? `[${controls.push({ ...control, element: new PageElement(frame, ref) })}] `
        : '';
      const above = shown[index - 1]?.level;
      const heading = level > 0 ? above === undefined && 'On top:' : above && 'The rest of the page:';
      return [heading || [], `${isNew ? '+' : ''}${number}${line}`].flat();
    });
    const omitted = unseen + entries.length - shown.length;
    if (omitted > 0) lines.push(`(${omitted} more items are not shown)`);
    if (hasCovered) lines.push('(What is covered is not shown. Close what is on top to reach it.)');
    return { text: lines.join('\n'), controls, refs: shown.map(({ ref }) => ref), omitted };
  });
}

import type { Frame } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { type Intent, keepNth, type Target } from '../../core/target.js';
import { PageElement } from '../page/element.js';
import { unlessGone } from '../page/errors.js';
import { asElement } from '../page/frames.js';
import { callFrame } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';
import { Bubbles } from './reply.js';

/** What one entry of a chain matches, over all frames. */
export interface EntryMatches {
  elements: PageElement[];
  /** False for a second best, or where a `within` chain fell back. */
  isSure: boolean;
  fellBack: boolean;
  hidden: number;
  /** The reply that `wait: { complete }` saw end, when the elements are its conversation. */
  reply?: PageElement;
}

/** One look at the page for every entry of the chain. `prepares` is for a target that is about to be acted on. */
export async function query(
  tab: Tab,
  target: Target,
  intent: Intent,
  deadline: Deadline,
  prepares = false,
): Promise<EntryMatches[]> {
  const [main = tab.page.mainFrame(), ...children] = await tab.frames(deadline);
  const targets = new Map([[main, target]]);
  for (const frame of children) {
    const outer = targets.get(frame.parentFrame() ?? main) ?? target;
    targets.set(frame, (await unlessGone(targetInside(frame, outer, tab, deadline))) ?? outer);
  }
  const perFrame = await Promise.all(
    [...targets].map(async ([frame, own]) => {
      const found =
        frame === main
          ? await tab.call(deadline, 'find', own, intent, prepares, tab.reply)
          : await unlessGone(callFrame(frame, deadline, 'find', own, intent, false, tab.reply));
      return (found ?? []).map((matches) => ({ frame, ...matches }));
    }),
  );

  const matches = target.map(async ({ nth }, index) => {
    const results = perFrame.flatMap((entries) => entries[index] ?? []);
    const rank = Math.min(...results.filter(({ refs }) => refs.length > 0).map((result) => result.rank));
    const best = results.filter((result) => result.rank === rank && result.refs.length > 0);
    const elements = best.flatMap(({ frame, refs }) => refs.map((ref) => new PageElement(frame, ref)));
    if (best[0]?.prepared) elements[0]?.keep(best[0].prepared);
    const fellBack = best.some((result) => result.fellBack);
    const hidden = results.reduce((sum, result) => sum + result.hidden, 0);
    const bubbles = best.flatMap(({ frame, parts = [] }) => parts.map((ref) => new PageElement(frame, ref)));
    const last = bubbles.at(-1);
    return {
      reply: last && bubbles.length > 1 ? new Bubbles(last, bubbles) : last,
      elements: keepNth(await inPageOrder(elements, tab, deadline), nth),
      isSure: rank === 0 && !fellBack,
      fellBack,
      hidden,
    };
  });
  return Promise.all(matches);
}

/** All of a frame is within a container that holds the frame. */
async function targetInside(frame: Frame, target: Target, tab: Tab, deadline: Deadline): Promise<Target> {
  const parent = frame.parentFrame();
  if (!parent || !target.some(({ within }) => within)) return target;
  const owner = asElement(await tab.ownerOf(frame, deadline));
  const contained = await callFrame(parent, deadline, 'containsFrame', owner, target);
  return target.map((entry, index) => (contained[index] ? { ...entry, within: undefined } : entry));
}

/** The position of a frame in its parent, after that of the parent in its own. */
async function pathTo(frame: Frame, tab: Tab, deadline: Deadline): Promise<number[]> {
  const parent = frame.parentFrame();
  if (!parent) return [];
  const owner = asElement(await tab.ownerOf(frame, deadline));
  return [
    ...(await pathTo(parent, tab, deadline)),
    ...(await callFrame(parent, deadline, 'positions', [owner])),
  ];
}

/** As a person meets them going down the page, whichever frames hold them. */
async function inPageOrder(elements: PageElement[], tab: Tab, deadline: Deadline): Promise<PageElement[]> {
  const frames = [...new Set(elements.map(({ frame }) => frame))];
  if (frames.length < 2) return elements;
  const placed = frames.map(async (frame) => {
    const own = elements.filter((element) => element.frame === frame);
    const path = await pathTo(frame, tab, deadline);
    const refs = own.map(({ ref }) => ref);
    const positions = await callFrame(frame, deadline, 'positions', refs);
    return own.map((element, index) => ({ element, path: [...path, positions[index] ?? 0] }));
  });
  return (await Promise.all(placed))
    .flat()
    .sort((a, b) => a.path.map((place, depth) => place - (b.path[depth] ?? -1)).find(Boolean) ?? -1)
    .map(({ element }) => element);
}

import type { Frame } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import type { Intent, Target } from '../../core/target.js';
import { keepNth } from '../../core/target.js';
import { PageElement } from '../page/element.js';
import { unlessGone } from '../page/errors.js';
import { asElement } from '../page/frames.js';
import { callFrame } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';
import { inPageOrder } from './page-order.js';

/** What one entry of a chain matches, over all frames. */
export interface EntryMatches {
  elements: PageElement[];
  /** False for a second best, or where a `within` chain fell back. */
  isSure: boolean;
  fellBack: boolean;
  hidden: number;
}

/** One look at the page for every entry of the chain. */
export async function query(
  tab: Tab,
  target: Target,
  intent: Intent,
  deadline: Deadline,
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
          ? await tab.call(deadline, 'find', own, intent)
          : await unlessGone(callFrame(frame, deadline, 'find', own, intent));
      return (found ?? []).map((matches) => ({ frame, ...matches }));
    }),
  );

  const matches = target.map(async ({ nth }, index) => {
    const results = perFrame.flatMap((entries) => entries[index] ?? []);
    const rank = Math.min(...results.filter(({ refs }) => refs.length > 0).map((result) => result.rank));
    const best = results.filter((result) => result.rank === rank && result.refs.length > 0);
    const elements = best.flatMap(({ frame, refs }) => refs.map((ref) => new PageElement(frame, ref)));
    const fellBack = best.some((result) => result.fellBack);
    const hidden = results.reduce((sum, result) => sum + result.hidden, 0);
    return {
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

import type { Frame } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import type { PageElement } from '../page/element.js';
import { asElement } from '../page/frames.js';
import { callFrame } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';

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
export async function inPageOrder(
  elements: PageElement[],
  tab: Tab,
  deadline: Deadline,
): Promise<PageElement[]> {
  const frames = [...new Set(elements.map(({ frame }) => frame))];
  if (frames.length < 2) return elements;
  const placed = frames.map(async (frame) => {
    const own = elements.filter((element) => element.frame === frame);
    const path = await pathTo(frame, tab, deadline);
    const positions = await callFrame(
      frame,
      deadline,
      'positions',
      own.map(({ ref }) => ref),
    );
    return own.map((element, index) => ({ element, path: [...path, positions[index] ?? 0] }));
  });
  return (await Promise.all(placed))
    .flat()
    .sort((a, b) => a.path.map((place, depth) => place - (b.path[depth] ?? -1)).find(Boolean) ?? -1)
    .map(({ element }) => element);
}

// Gathers the layers over a tab, each with what its frames show.

import type { Frame } from 'playwright';
import { PageElement } from '../browser/page/element.js';
import { unlessGone } from '../browser/page/errors.js';
import { asElement } from '../browser/page/frames.js';
import { callFrame } from '../browser/page/injected-script.js';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import type { Button } from '../injected/popups/buttons.js';
import type { Layer, Survey } from '../injected/popups/layers.js';

export interface Popup extends Layer {
  element: PageElement;
  /** The frames that are part of it. */
  frames: Frame[];
}

export interface PopupScan extends Omit<Survey, 'layers'> {
  popups: Popup[];
}

/** Looks at the main frame, and at each frame on the way to the target. */
export async function findPopups(
  tab: Tab,
  deadline: Deadline,
  target?: PageElement,
  guardsKeys = false,
): Promise<PopupScan> {
  await tab.waitForNavigation(deadline);
  const scan: PopupScan = { popups: [], isMoving: false };
  let within: string | Element | undefined = target?.ref;
  for (let frame: Frame | null = target?.frame ?? tab.page.mainFrame(); frame; frame = frame.parentFrame()) {
    const holdsKeys = guardsKeys && !frame.parentFrame();
    const { layers, blocked, isMoving } = await (frame === target?.frame && !holdsKeys
      ? target.call(deadline, 'surveyAround')
      : callFrame(frame, deadline, 'survey', within, holdsKeys));
    scan.blocked ??= blocked;
    scan.isMoving ||= isMoving;
    for (const layer of layers) scan.popups.push(await withFrames(layer, frame, tab, deadline));
    if (frame.parentFrame()) within = asElement(await tab.ownerOf(frame, deadline));
  }
  return scan;
}

async function withFrames(layer: Layer, frame: Frame, tab: Tab, deadline: Deadline): Promise<Popup> {
  const popup: Popup = { ...layer, element: new PageElement(frame, layer.ref), frames: [] };
  if (!layer.hasFrame || layer.holdsTarget) return popup;
  for (const child of frame.childFrames().filter((each) => each.url() !== '')) {
    const owner = await unlessGone(tab.ownerOf(child, deadline));
    if (!owner || (await callFrame(frame, deadline, 'layerAround', asElement(owner))) !== layer.ref) continue;
    if (!(await callFrame(frame, deadline, 'isShown', asElement(owner)))) continue;
    popup.frames.push(...(await tab.frames(deadline, child)));
  }
  const texts = await Promise.all(popup.frames.map((each) => unlessGone(callFrame(each, deadline, 'text'))));
  return { ...popup, text: [layer.text, ...texts].filter(Boolean).join('\n') };
}

export type PopupButton = Button & { element: PageElement };

export async function buttonsOf({ element, frames }: Popup, deadline: Deadline): Promise<PopupButton[]> {
  const perFrame = [element.frame, ...frames].map(async (frame, index) => {
    const buttons = await unlessGone(
      callFrame(frame, deadline, 'buttons', index === 0 ? element.ref : undefined),
    );
    return (buttons ?? []).map((button) => ({ ...button, element: new PageElement(frame, button.ref) }));
  });
  return (await Promise.all(perFrame)).flat();
}

/** For each element, whether it is part of the popup. */
export async function partsOf(
  popup: Pick<Popup, 'element' | 'frames'>,
  elements: PageElement[],
  deadline: Deadline,
): Promise<boolean[]> {
  const near = elements.filter(({ frame }) => frame === popup.element.frame);
  const refs = near.map(({ ref }) => ref);
  const inside = await popup.element.call(deadline, 'belongTo', refs);
  return elements.map(
    (element) => popup.frames.includes(element.frame) || inside[near.indexOf(element)] === true,
  );
}

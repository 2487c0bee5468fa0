import { Deadline } from '../../core/deadline.js';
import type { Box } from '../../core/results.js';
import type { PageElement } from '../page/element.js';
import { unlessFrozen } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';

const QUALITY = 60;
/** A third of the size, and small text can still be read. */
const COARSE_QUALITY = 8;

export interface Screenshot {
  jpeg: Buffer;
  width: number;
  height: number;
  target?: Box;
}

/** The viewport with its secrets masked, and the element's position in it. */
export async function takeScreenshot(
  { page, camera }: Tab,
  element?: PageElement,
  { isCoarse = false, mayReuse = false } = {},
): Promise<Screenshot> {
  const deadline = new Deadline(0, new AbortController().signal);
  const [jpeg, target, { width, height }] = await Promise.all([
    camera.viewport(isCoarse ? COARSE_QUALITY : QUALITY, deadline, mayReuse),
    // The screenshot is still useful when its target has gone.
    element && boxOf(element, deadline).catch(() => undefined),
    // In a person's own browser, the window sets the size.
    page.viewportSize() ??
      unlessFrozen(
        page.evaluate(() => ({ width: innerWidth, height: innerHeight })),
        deadline,
      ),
  ]);
  return { jpeg, width, height, target };
}

async function boxOf(element: PageElement, deadline: Deadline): Promise<Box | undefined> {
  const box = element.frame.parentFrame()
    ? await unlessFrozen((await element.handle(deadline)).boundingBox(), deadline)
    : await element.call(deadline, 'box');
  return box
    ? {
        x: Math.round(box.x),
        y: Math.round(box.y),
        width: Math.round(box.width),
        height: Math.round(box.height),
      }
    : undefined;
}

/** Begins the screenshot that `takeScreenshot` will reuse, if the page turns out to have nothing more to do. */
export function startScreenshot({ camera }: Tab, isCoarse: boolean): void {
  camera
    .viewport(isCoarse ? COARSE_QUALITY : QUALITY, new Deadline(0, new AbortController().signal))
    .catch(() => {});
}

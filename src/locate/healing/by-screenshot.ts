// The last healing strategy: the model points at a screenshot.
import { PageElement } from '../../browser/page/element.js';
import { callFrame, unlessFrozen } from '../../browser/page/injected-script.js';
import { markedPicture } from '../../browser/screenshots/marked-picture.js';
import { type Screenshot, takeScreenshot } from '../../browser/screenshots/screenshot.js';
import type { Box } from '../../core/results.js';
import type { Point } from '../../injected/targets/point.js';
import { markersFor } from '../../model/coordinates.js';
import type { TaskModel } from '../../model/index.js';
import { pointAt } from '../../model/point.js';
import type { Search } from '../find-element.js';

const ZOOM = 3;

async function placeIn(
  screenshot: Screenshot,
  wanted: string,
  model: TaskModel,
  { tab, deadline }: Search,
): Promise<Point | undefined> {
  async function ask(part: Box, times: number) {
    const size = { width: part.width * times, height: part.height * times };
    const jpeg = await markedPicture(
      tab,
      screenshot,
      { part, times, markers: markersFor(size) },
      deadline.renewed(),
    );
    return pointAt(model, { jpeg, size, wanted, mayZoom: times === 1 });
  }

  const first = await ask({ x: 0, y: 0, width: screenshot.width, height: screenshot.height }, 1);
  if (first.answer !== 'zoom') return first.answer === 'found' ? first : undefined;

  const [width, height] = [Math.floor(screenshot.width / ZOOM), Math.floor(screenshot.height / ZOOM)];
  const start = (middle: number, size: number, whole: number) =>
    Math.round(Math.min(Math.max(middle - size / 2, 0), whole - size));
  const [x, y] = [start(first.x, width, screenshot.width), start(first.y, height, screenshot.height)];
  const second = await ask({ x, y, width, height }, ZOOM);
  return second.answer === 'found' ? { x: x + second.x / ZOOM, y: y + second.y / ZOOM } : undefined;
}

/** The element that the model sees as `wanted`. On a canvas it carries the point. */
export async function findInScreenshot(
  wanted: string,
  model: TaskModel,
  search: Search,
): Promise<PageElement | undefined> {
  const { tab } = search;
  const { loaded } = tab.navigation;
  const point = await placeIn(await takeScreenshot(tab), wanted, model, search);
  // A place in one page's screenshot means nothing on the next.
  if (tab.navigation.loaded !== loaded) return undefined;
  return elementAtPoint(point, search);
}

/** The element that is drawn at a place in the viewport, in whichever frame. */
export async function elementAtPoint(
  point: Point | undefined,
  { tab, intent, deadline }: Pick<Search, 'tab' | 'intent' | 'deadline'>,
): Promise<PageElement | undefined> {
  for (let frame = tab.page.mainFrame(); point; ) {
    const hit = await callFrame(frame, deadline, 'elementAt', point, intent);
    const element = hit && new PageElement(frame, hit.ref, hit.point);
    if (!element || !hit.isFrame) return element;
    const inner = await unlessFrozen((await element.handle(deadline)).contentFrame(), deadline);
    if (!inner) break;
    [frame, point] = [inner, hit.point];
  }
  return undefined;
}

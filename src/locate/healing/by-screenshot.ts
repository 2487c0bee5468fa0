// The last rung: the model points at a screenshot.
import { PageElement } from '../../browser/page/element.js';
import { callFrame, unlessFrozen } from '../../browser/page/injected-script.js';
import { magnify } from '../../browser/screenshots/magnify.js';
import { type Screenshot, takeScreenshot } from '../../browser/screenshots/screenshot.js';
import type { Point } from '../../injected/targets/point.js';
import type { TaskModel } from '../../model/index.js';
import { pointAt } from '../../model/point.js';
import type { Search } from '../locate.js';

const ZOOM = 3;

async function placeIn(
  picture: Screenshot,
  wanted: string,
  model: TaskModel,
  { tab, deadline }: Search,
): Promise<Point | undefined> {
  const first = await pointAt(model, { ...picture, wanted, mayZoom: true });
  if (first.answer !== 'zoom') return first.answer === 'found' ? first : undefined;

  const [width, height] = [Math.floor(picture.width / ZOOM), Math.floor(picture.height / ZOOM)];
  const start = (middle: number, size: number, whole: number) =>
    Math.round(Math.min(Math.max(middle - size / 2, 0), whole - size));
  const part = {
    x: start(first.x, width, picture.width),
    y: start(first.y, height, picture.height),
    width,
    height,
  };
  const jpeg = await magnify(tab, picture.jpeg, part, ZOOM, deadline);
  const second = await pointAt(model, {
    jpeg,
    width: width * ZOOM,
    height: height * ZOOM,
    wanted,
    mayZoom: false,
  });
  return second.answer === 'found' ? { x: part.x + second.x / ZOOM, y: part.y + second.y / ZOOM } : undefined;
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
  // A place in one page's picture means nothing on the next.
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

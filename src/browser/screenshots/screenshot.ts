import type { CDPSession, Page } from 'playwright';
import { Deadline, raced, TIMED_OUT } from '../../core/deadline.js';
import type { Box } from '../../core/results.js';
import type { PageElement } from '../page/element.js';
import { unlessFrozen } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';
import { withSecretsMasked } from './mask-secrets.js';

const QUALITY = 60;
/** A third of the size, and small text can still be read. */
const COARSE_QUALITY = 8;

export interface Screenshot {
  jpeg: Buffer;
  width: number;
  height: number;
  target?: Box;
}

/** The viewport with its secrets covered, and where the element is in it. */
export async function takeScreenshot(
  { page }: Tab,
  element?: PageElement,
  isCoarse = false,
): Promise<Screenshot> {
  const deadline = new Deadline(0, new AbortController().signal);
  const [jpeg, target, { width, height }] = await Promise.all([
    withSecretsMasked(page, deadline, () => capture(page, isCoarse ? COARSE_QUALITY : QUALITY)),
    // The picture is still worth having when its target has gone.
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

// Photographs a page's viewport.

const TIMEOUT_MS = 5000;

const direct = new WeakMap<Page, Promise<CDPSession> | undefined>();

/** For a page in Chromium whose pixels are CSS pixels. Playwright's way takes four more calls, and waits for fonts. */
export function captureDirectly(page: Page): void {
  if (!direct.has(page)) direct.set(page, undefined);
}

export async function capture(page: Page, quality: number): Promise<Buffer> {
  // Chromium refuses now and then, as between two documents.
  const jpeg =
    direct.has(page) && (await raced(fromChromium(page, quality), TIMEOUT_MS).catch(() => undefined));
  if (jpeg === TIMED_OUT) throw new Error('The page drew nothing.');
  return (
    jpeg || page.screenshot({ type: 'jpeg', quality, scale: 'css', caret: 'initial', timeout: TIMEOUT_MS })
  );
}

async function fromChromium(page: Page, quality: number): Promise<Buffer> {
  const session = direct.get(page) ?? page.context().newCDPSession(page);
  direct.set(page, session);
  const options = { format: 'jpeg', quality, optimizeForSpeed: true } as const;
  return Buffer.from((await (await session).send('Page.captureScreenshot', options)).data, 'base64');
}

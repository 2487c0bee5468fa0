// Photographs a page's viewport.
import type { CDPSession, Page } from 'playwright';
import { raced, TIMED_OUT } from '../core/deadline.js';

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

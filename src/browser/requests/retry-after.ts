import type { BrowserContext, Response } from 'playwright';
import { isSameSite } from '../../core/hosts.js';

const BUSY = [429, 503];

/** Returns a function that gives the milliseconds left of the site's `Retry-After`. */
export function watchRetryAfter(context: BrowserContext): () => number | undefined {
  let until = 0;
  context.on('response', (response) => {
    const asked = BUSY.includes(response.status()) && response.headers()['retry-after'];
    if (!asked || !isFromSite(response)) return;
    const time = /^\d+(\.\d+)?$/.test(asked) ? Date.now() + Number(asked) * 1000 : Date.parse(asked);
    if (time > until) until = time;
  });
  return () => (until > Date.now() ? until - Date.now() : undefined);
}

/** A throttled tracker on the page says nothing about the site. Its API on a sister host does. */
function isFromSite(response: Response): boolean {
  const request = response.request();
  if (request.serviceWorker()) return false;
  if (request.isNavigationRequest()) return true;
  return isSameSite(request.frame().page().url(), response.url());
}

// What browsers differ in when they report requests. Whoever starts a browser declares it here.

import type { Browser, Request } from 'playwright';
import type { LoggedRequest } from '../../core/requests/log.js';

export interface NetworkSupport {
  /** Playwright hears of WebSockets. Otherwise the page's own notes are used. */
  showsSockets: boolean;
  /** Playwright hears what service workers send. Otherwise work that is left to one has no known outcome. */
  showsWorkers: boolean;
  /** Records whether a write was sent again. Call it after the write got a response or failed. */
  traceResend?(entry: LoggedRequest, request: Request): Promise<void>;
}

const declared = new WeakMap<Browser, Partial<NetworkSupport>>();

export function declareSupport(browser: Browser, support: Partial<NetworkSupport>): void {
  declared.set(browser, support);
}

export function supportOf(browser: Browser | null): NetworkSupport {
  const showsWorkers = browser?.browserType().name() !== 'firefox';
  return { showsSockets: true, showsWorkers, ...(browser && declared.get(browser)) };
}

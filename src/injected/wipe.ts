// What a tab keeps beyond its document, and only a document can reach.
import { intercept } from './activity/jobs.js';

let hasDeferred = false;

/** The browser sends a deferred request once the page has gone, and tells nobody. */
export function watchDeferred(): void {
  if (!('fetchLater' in window)) return;
  intercept(window, 'fetchLater', (proceed, args) => {
    hasDeferred = true;
    return proceed(args);
  });
}

/** False if something of this document will outlast it. */
export function wipeTab(): boolean {
  sessionStorage.clear();
  return sessionStorage.length === 0 && !hasDeferred;
}

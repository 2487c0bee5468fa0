// A request that outlives its document may set a cookie at any time, and the browser emits no event for some of them.
// A tab that has sent one cannot serve another task.

import { unwatchLeaving } from './activity/activity.js';
import { intercept } from './activity/jobs.js';

/** In session storage, but only between two documents, so that the page does not find it. */
const MARK = '__taskrunSentUnseen';
const PARTING = /^(beforeunload|pagehide|unload|visibilitychange)$/;

let hasSentUnseen = false;

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(sessionStorage);
  } catch {
    // A document that has no storage cannot be wiped anyway.
  }
}

function takeMark(storage: Storage): void {
  if (storage.getItem(MARK) === null) return;
  hasSentUnseen = true;
  storage.removeItem(MARK);
}

function leaveMark(): void {
  if (hasSentUnseen) withStorage((storage) => storage.setItem(MARK, ''));
}

export function watchUnseenRequests(): void {
  if (window !== window.top) return;
  withStorage(takeMark);
  window.addEventListener('pagehide', leaveMark, true);
  const noteIfParting = (proceed: (args: unknown[]) => unknown, args: unknown[]) => {
    if (PARTING.test(window.event?.type ?? '')) {
      hasSentUnseen = true;
      leaveMark();
    }
    return proceed(args);
  };
  intercept(window, 'fetch', noteIfParting);
  intercept(Navigator.prototype, 'sendBeacon', noteIfParting);
  // A tracking pixel is kept alive too.
  const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, 'src') ?? {};
  intercept(source, 'set', noteIfParting);
  Object.defineProperty(HTMLImageElement.prototype, 'src', source);
  if (!('fetchLater' in window)) return;
  intercept(window, 'fetchLater', (proceed, args) => {
    hasSentUnseen = true;
    return proceed(args);
  });
}

/** Clears what the tab keeps between documents. False if something remains. */
export function wipeTab(): boolean {
  unwatchLeaving();
  takeMark(sessionStorage);
  sessionStorage.clear();
  return sessionStorage.length === 0 && !hasSentUnseen;
}

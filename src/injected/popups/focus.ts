// Keeps keys going where the steps left the focus, when a popup takes it.

import { FOCUS_GUARD_MS } from '../../core/waits/page-script.js';
import { native } from '../activity/jobs.js';
import { isVisible } from '../visibility/visibility.js';
import { focused, layerAround } from './layers.js';

const REMEMBERED = 20;

let history: Element[] = [];
let guard: { layer?: Element; until: number; hasStopped: boolean } | undefined;

export function watchFocus(): void {
  const remember = ([element]: EventTarget[]) => {
    if (element instanceof Element) history = [...history.slice(-REMEMBERED), element];
  };
  window.addEventListener('focusin', (event) => remember(event.composedPath()), true);
  const onKey = (event: Event) => {
    if (!guard || native.now() > guard.until) return;
    const element = focused();
    const layer = element && layerAround(element);
    guard.hasStopped ||= layer !== undefined && layer !== guard.layer;
    if (!guard.hasStopped) {
      guard = undefined;
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ['keydown', 'keyup']) window.addEventListener(type, onKey, true);
}

/** Gives the focus back to the last element to have had it that is still to be seen. */
export function restoreFocus(): void {
  (history.findLast(isVisible) as HTMLElement | undefined)?.focus({ preventScroll: true });
}

/** Stops the next key, should a layer take the focus between now and then. */
export function guardKeys(meant = focused()): void {
  guard = { layer: meant && layerAround(meant), until: native.now() + FOCUS_GUARD_MS, hasStopped: false };
}

/** Ends the guard, and tells whether it stopped a key. */
export function releaseKeys(): boolean {
  const hasStopped = guard?.hasStopped ?? false;
  guard = undefined;
  return hasStopped;
}

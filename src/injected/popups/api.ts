import { INPUT_GUARD_MS } from '../../core/waits/page-script.js';
import { native } from '../activity/jobs.js';
import { notePlace } from '../click.js';
import { visibleText } from '../dom/text.js';
import { encloses, focused } from '../dom/tree.js';
import { elementOf, onElement, type Ref, refOf } from '../refs.js';
import { isVisible } from '../visibility/visibility.js';
import { buttonsIn } from './buttons.js';
import { layerAround, survey } from './layers.js';

export function surveyAround(element: Element) {
  // So that a click need not wait for a frame to see that its target is still.
  notePlace(element);
  return survey(element);
}

export const popupApi = {
  /** `target` is the step's element, or the frame element that it is in. */
  survey(target: Ref | Element | undefined, guardsKeys: boolean) {
    const element = typeof target === 'string' ? elementOf(target) : target;
    if (guardsKeys) guardKeys(element);
    return element ? surveyAround(element) : survey(undefined);
  },
  surveyAround: onElement(surveyAround),
  layerAround(owner: Element) {
    const layer = layerAround(owner);
    return layer && refOf(layer);
  },
  /** With no layer, all of this frame is part of one. */
  buttons: (layer?: Ref) => buttonsIn(layer ? elementOf(layer) : document.documentElement),
  shownText: onElement((element) => (isVisible(element) ? visibleText(element) : undefined)),
  /** For each element, whether it is part of the layer, or a wrapper with nothing else in it. */
  belongTo: onElement((layer, refs: Ref[]) => {
    const wraps = (each: Element) => encloses(each, layer) && visibleText(each) === visibleText(layer);
    return refs.map(elementOf).map((each) => encloses(layer, each) || wraps(each));
  }),
  restoreFocus,
  releaseKeys,
};

// Keeps keys going where the steps left the focus, when a popup takes it.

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
function restoreFocus(): void {
  (history.findLast(isVisible) as HTMLElement | undefined)?.focus({ preventScroll: true });
}

/** Stops the next key, should a layer take the focus between now and then. */
function guardKeys(meant = focused()): void {
  guard = { layer: meant && layerAround(meant), until: native.now() + INPUT_GUARD_MS, hasStopped: false };
}

/** Ends the guard, and tells whether it stopped a key. */
function releaseKeys(): boolean {
  const hasStopped = guard?.hasStopped ?? false;
  guard = undefined;
  return hasStopped;
}

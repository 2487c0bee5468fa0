// What floats over the page. It is found by asking what is on top, so the page's size does not matter.

import { visibleText } from '../dom/text.js';
import { closest, descendants, encloses, focused, hitAt, isRoot, lineage } from '../dom/tree.js';
import { hitAtCentre } from '../pointer.js';
import { type Ref, refOf } from '../refs.js';
import { isInViewport, isVisible } from '../visibility/visibility.js';

export interface Layer {
  ref: Ref;
  text: string;
  /** What its author calls it: ids, classes and labels. */
  hints: string;
  /** It shuts the page off, or stands in the middle of it. */
  isModal: boolean;
  covers: boolean;
  holdsTarget: boolean;
  hasFocus: boolean;
  hasFrame: boolean;
}

export interface Survey {
  layers: Layer[];
  blocked?: 'covered' | 'inert';
  /** A layer is still fading or sliding. */
  isMoving: boolean;
}

const DIALOG = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';
const MOST_ELEMENTS = 2000;

export function layerAround(element: Element): Element | undefined {
  let raised: Element | undefined;
  for (const each of lineage(element)) {
    if (isRoot(each)) break;
    const { position, zIndex } = getComputedStyle(each);
    if (position === 'fixed' || each.matches(DIALOG)) return each;
    if ((position === 'absolute' || position === 'sticky') && Number(zIndex) > 0) raised = each;
  }
  return raised;
}

function fillsView(layer: Element): boolean {
  const { width, height } = layer.getBoundingClientRect();
  return width * height >= 0.85 * innerWidth * innerHeight;
}

/** An app that is laid out as one fixed box is the page itself. */
function isPage(layer: Element): boolean {
  if (layer.matches(DIALOG) || layer.querySelector(DIALOG)) return false;
  if (layer.querySelectorAll('*').length > MOST_ELEMENTS) return true;
  return fillsView(layer) && layer.querySelector('main, nav, [role=main]') !== null;
}

function layersOnTop(also: (Element | undefined)[]): Element[] {
  const columns = [0.06, 0.3, 0.5, 0.7, 0.92].map((share) => share * innerWidth);
  const rows = [20, 0.25 * innerHeight, 0.5 * innerHeight, innerHeight - 60, innerHeight - 12];
  const hits = new Set([...also, ...rows.flatMap((y) => columns.map((x) => hitAt(x, y)))]);
  const layers = new Set([...hits].flatMap((hit) => (hit && layerAround(hit)) ?? []));
  return [...layers].filter((layer) => !isPage(layer));
}

function isInert(target: Element, layers: Element[]): boolean {
  const modals = layers.filter((layer) => layer.matches(':modal'));
  if (modals.length > 0) return !modals.some((modal) => encloses(modal, target));
  return closest(target, (each) => each.hasAttribute('inert')) !== undefined;
}

export function survey(target?: Element): Survey {
  const isShown = target !== undefined && isInViewport(target) && isVisible(target);
  const hit = isShown ? hitAtCentre(target) : undefined;
  const focus = focused();
  const layers = layersOnTop([hit, focus]);
  const holdsTarget = (layer: Element) => target !== undefined && encloses(layer, target);
  const cover = hit && layerAround(hit);
  const backdrop = layers.find(
    (layer) => !holdsTarget(layer) && (fillsView(layer) || layer.matches(':modal')),
  );
  const isCovered = hit
    ? cover && !holdsTarget(cover) && layers.includes(cover)
    : backdrop && !layers.some(holdsTarget);
  const blocked = target && (isInert(target, layers) ? 'inert' : isCovered ? 'covered' : undefined);
  const middle = hitAt(innerWidth / 2, innerHeight / 2);
  const isRunning = (animation: Animation) =>
    animation.playState === 'running' && Number.isFinite(animation.effect?.getComputedTiming().endTime);
  return {
    blocked,
    isMoving: layers.some((layer) => layer.getAnimations({ subtree: true }).some(isRunning)),
    layers: layers.map((layer) => {
      const isCentral = middle !== undefined && encloses(layer, middle);
      const isModal =
        isCentral || layer === backdrop || (layer.matches(DIALOG) && (!!backdrop || blocked === 'inert'));
      return {
        ref: refOf(layer),
        text: holdsTarget(layer) ? '' : visibleText(layer),
        hints: [layer, layer.firstElementChild, (layer.getRootNode() as ShadowRoot).host]
          .flatMap((each) =>
            ['id', 'class', 'aria-label', 'title'].flatMap((name) => each?.getAttribute(name) ?? []),
          )
          .join(' '),
        isModal,
        covers:
          blocked !== undefined && (layer === cover || (isModal && (!!backdrop || blocked === 'inert'))),
        holdsTarget: holdsTarget(layer),
        hasFocus: focus !== undefined && encloses(layer, focus),
        hasFrame: [layer, ...descendants(layer)].some((each) => each.localName === 'iframe'),
      };
    }),
  };
}

// What a person could see, scrolling allowed.

import { childrenOf, descendants, isRoot, lineage, parentOf } from '../dom/tree.js';
import { remembered } from './still.js';

const CLIPS = /^(hidden|clip|auto|scroll)$/;
const CLIPPED_AWAY = /^(inset\((50%\)|[^)]*100%)|circle\(0(px|%)?[ )])/;

/** Scaled to nothing. */
function isFlattened({ transform, scale }: CSSStyleDeclaration): boolean {
  if (scale.split(' ').slice(0, 2).includes('0')) return true;
  if (!transform.startsWith('matrix(')) return false;
  const { a, b, c, d } = new DOMMatrix(transform);
  return a * d - b * c === 0;
}

function isCollapsed(element: Element, style: CSSStyleDeclaration): boolean {
  // The overflow of these two belongs to the viewport.
  if (isRoot(element)) return false;
  if (CLIPPED_AWAY.test(style.clipPath) || isFlattened(style)) return true;
  if (style.position !== 'static' && /^rect\(([01]px,? ?){4}\)$/.test(style.clip)) return true;
  const [clipsX, clipsY] = [CLIPS.test(style.overflowX), CLIPS.test(style.overflowY)];
  if ((!clipsX && !clipsY) || style.display === 'inline' || style.display === 'contents') return false;
  const box = element.getBoundingClientRect();
  return (clipsX && box.width <= 1) || (clipsY && box.height <= 1);
}

function isOffPage(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.position === 'static' && style.transform === 'none' && !style.marginLeft.startsWith('-'))
    return false;
  const box = element.getBoundingClientRect();
  // An empty anchor says nothing of where its children are, unless it is far away.
  const slack = box.width === 0 || box.height === 0 ? 500 : 0;
  if (style.position === 'fixed' && (box.left >= innerWidth + slack || box.top >= innerHeight + slack))
    return true;
  const [right, bottom] = [box.right + slack, box.bottom + slack];
  if (right > 0 && bottom > 0) return false;
  const { x, y } = scrolledPast(style.position === 'fixed' ? null : parentOf(element));
  return right + x <= 0 || bottom + y <= 0;
}

/** How much can be scrolled back into sight, in the element and in all around it. */
const scrolledPast = remembered((element: Element | null): { x: number; y: number } => {
  if (!element) return { x: 0, y: 0 };
  const { x, y } = scrolledPast(parentOf(element));
  // Lists that grow upwards or leftwards scroll into negative coordinates.
  const { flexDirection, direction } = getComputedStyle(element);
  return {
    x: x + (direction === 'rtl' ? element.scrollWidth - element.clientWidth : element.scrollLeft),
    y: y + (flexDirection === 'column-reverse' ? element.scrollHeight : element.scrollTop),
  };
});

/** Content below the fold that fades in when it is scrolled to. */
function awaitsScroll(element: Element, style: CSSStyleDeclaration): boolean {
  const fades =
    /opacity|all/.test(style.transitionProperty) && Number.parseFloat(style.transitionDuration) > 0;
  return (
    fades && /static|relative/.test(style.position) && element.getBoundingClientRect().top >= innerHeight
  );
}

const isTransparent = remembered((element: Element, style: CSSStyleDeclaration) => {
  const isFaded = Number(style.opacity) < 0.02 || style.filter.includes('opacity(0)');
  return isFaded && !awaitsScroll(element, style);
});

/** A grid that is painted on a canvas keeps the same cells inside it, for screen readers. */
export const drawsGrid = (element: Element) =>
  element.localName === 'canvas' && element.querySelector('[role=grid]') !== null;

export const canvasOf = (element: Element) => element.closest('[role=grid]')?.closest('canvas') ?? undefined;

const isOutOfSight = remembered((element: Element, style: CSSStyleDeclaration) => {
  if (style.display !== 'contents' && !element.checkVisibility())
    return style.display === 'none' || !canvasOf(element)?.checkVisibility();
  return [isCollapsed, isOffPage, isOutOfFrame, isFacingAway].some((hides) => hides(element, style));
});

/** Whether nothing in the element can be seen, whatever its children say. */
export function hidesContent(element: Element, style = getComputedStyle(element)): boolean {
  return isOutOfSight(element, style) || isTransparent(element, style);
}

/** An element inside one with `visibility: hidden` can make itself visible again. Here none does. */
export function isWhollyInvisible(element: Element): boolean {
  const isInvisible = (each: Element) => getComputedStyle(each).visibility !== 'visible';
  return isInvisible(element) && [...descendants(element)].every(isInvisible);
}

function hasArea(element: Element): boolean {
  const range = document.createRange();
  range.selectNodeContents(element.shadowRoot ?? element);
  return [element, range].some((part) => {
    const box = part.getBoundingClientRect();
    return box.width > 0 && box.height > 0;
  });
}

/** What the element and all around it leave of its content. */
const shownAs = remembered((element: Element | null): 'visible' | 'transparent' | 'hidden' => {
  if (!element) return 'visible';
  const style = getComputedStyle(element);
  if (isOutOfSight(element, style)) return 'hidden';
  const around = shownAs(parentOf(element));
  return around === 'visible' && isTransparent(element, style) ? 'transparent' : around;
});

/** `transparent` takes up room and can be pointed at; `empty` is drawn, but has no size. */
export function presence(element: Element): 'visible' | 'transparent' | 'empty' | 'hidden' {
  if (!element.isConnected || getComputedStyle(element).visibility !== 'visible') return 'hidden';
  const shown = shownAs(element);
  if (shown === 'hidden') return shown;
  const transparent = shown === 'transparent';
  if (!hasArea(element) && !canvasOf(element)) return transparent ? 'hidden' : 'empty';
  return transparent ? 'transparent' : 'visible';
}

export function isVisible(element: Element): boolean {
  return presence(element) === 'visible';
}

export function isInViewport(element: Element): boolean {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;
}

const CUTS_OFF = /^(hidden|clip)$/;
const SCROLLS = /^(auto|scroll)$/;

const isMoved = ({ transform, translate }: CSSStyleDeclaration) =>
  transform !== 'none' || translate !== 'none';

function contentBoxes(element: Element): DOMRect[] {
  const boxes = childrenOf(element).flatMap((child) => {
    if (!(child instanceof Element)) return [];
    return getComputedStyle(child).display === 'contents'
      ? contentBoxes(child)
      : [child.getBoundingClientRect()];
  });
  return boxes.filter(({ width }) => width > 0);
}

const framing = remembered((frame: Element) => {
  const { overflowX, overflowY, position } = getComputedStyle(frame);
  return { overflowX, overflowY, position };
});

/**
 * A toast or drawer that is slid out of its box, or a wizard's other slide. Other content past the edge
 * of such a box stays visible: custom scrollbars and "read more" keep theirs there.
 */
function isOutOfFrame(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.position === 'fixed' || /^(inline|contents|table-)/.test(style.display)) return false;
  const wasMoved = isMoved(style);
  const isLoose = style.position === 'absolute' && element instanceof HTMLElement;
  let depth = 0;
  for (const frame of lineage(isLoose ? element.offsetParent : parentOf(element))) {
    // A slide lies in its frame, or on a track in it.
    if (!wasMoved && ++depth > 2) return false;
    const { overflowX, overflowY, position } = framing(frame);
    if (CUTS_OFF.test(overflowX)) {
      const box = element.getBoundingClientRect();
      const edge = isRoot(frame) ? new DOMRect(0, 0, innerWidth, innerHeight) : frame.getBoundingClientRect();
      if (box.width === 0 || box.height === 0 || edge.width === 0) return false;
      if (!wasMoved && box.width < 0.8 * edge.width) return false;
      const cutsEnds = wasMoved && CUTS_OFF.test(overflowY) && !isRoot(frame);
      const isPast = ({ left, right, top, bottom }: DOMRect) =>
        right <= edge.left + 1 ||
        left >= edge.right - 1 ||
        (cutsEnds && (bottom <= edge.top || top >= edge.bottom));
      // A track leaves the frame with its first slide, while a later one overflows into view.
      return isPast(box) && contentBoxes(element).every(isPast);
    }
    if (SCROLLS.test(overflowX) || position === 'fixed') return false;
  }
  return false;
}

/** The back of a card that has not been turned over. */
function isFacingAway(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.backfaceVisibility !== 'hidden') return false;
  let matrix = new DOMMatrix();
  for (const layer of lineage(element)) {
    const { transform, transformStyle } = getComputedStyle(layer);
    if (layer !== element && transformStyle !== 'preserve-3d') break;
    matrix = new DOMMatrix(transform).multiply(matrix);
  }
  return matrix.m33 < 0;
}

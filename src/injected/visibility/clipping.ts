// What is laid out and drawn, but kept where nobody can see it or scroll to it.
import { childrenOf, lineage, parentOf } from '../dom/tree.js';

const CUTS_OFF = /^(hidden|clip)$/;
const SCROLLS = /^(auto|scroll)$/;

const isMoved = ({ transform, translate }: CSSStyleDeclaration) =>
  transform !== 'none' || translate !== 'none';
const isRoot = (element: Element) => element === document.body || element === document.documentElement;

function contentBoxes(element: Element): DOMRect[] {
  const boxes = childrenOf(element).flatMap((child) => {
    if (!(child instanceof Element)) return [];
    return getComputedStyle(child).display === 'contents'
      ? contentBoxes(child)
      : [child.getBoundingClientRect()];
  });
  return boxes.filter(({ width }) => width > 0);
}

/**
 * A toast or drawer that is slid out of its box, or a wizard's other slide. Other content past the edge
 * of such a box stays visible: home-made scrollbars and "read more" keep theirs there.
 */
export function isOutOfFrame(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.position === 'fixed' || /^(inline|contents|table-)/.test(style.display)) return false;
  const wasMoved = isMoved(style);
  const isLoose = style.position === 'absolute' && element instanceof HTMLElement;
  let depth = 0;
  for (const frame of lineage(isLoose ? element.offsetParent : parentOf(element))) {
    // A slide lies in its frame, or on a track in it.
    if (!wasMoved && ++depth > 2) return false;
    const { overflowX, overflowY, position } = getComputedStyle(frame);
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
export function isFacingAway(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.backfaceVisibility !== 'hidden') return false;
  let matrix = new DOMMatrix();
  for (const layer of lineage(element)) {
    const { transform, transformStyle } = getComputedStyle(layer);
    if (layer !== element && transformStyle !== 'preserve-3d') break;
    matrix = new DOMMatrix(transform).multiply(matrix);
  }
  return matrix.m33 < 0;
}

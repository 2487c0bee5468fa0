import { lineage } from './tree.js';

const SHAPES = 'rect, circle, ellipse, path, polygon';
/** A shape that is taller than this many lines, and is not grouped with a label, is only its background. */
const SHAPE_LINES = 6;

/** The shapes that a label in a drawing is written on, if it lets clicks through to them. */
export function shapesUnder(element: Element): Element[] {
  if (!(element instanceof SVGElement) || getComputedStyle(element).pointerEvents !== 'none') return [];
  const label = element.closest('text');
  const group = [...lineage(label)].slice(1, 3).findLast((each) => each instanceof SVGElement);
  if (!label || !group) return [];
  const { x, y, width, height } = element.getBoundingClientRect();
  const [middleX, middleY] = [x + width / 2, y + height / 2];
  return [...group.querySelectorAll(SHAPES)].filter((shape) => {
    const { left, right, top, bottom } = shape.getBoundingClientRect();
    const isOwn = shape.parentElement?.localName === 'g' || bottom - top <= SHAPE_LINES * height;
    // What comes later in a drawing is painted on top.
    const isBelow = label.compareDocumentPosition(shape) & Node.DOCUMENT_POSITION_PRECEDING;
    return isOwn && isBelow && left <= middleX && middleX <= right && top <= middleY && middleY <= bottom;
  });
}

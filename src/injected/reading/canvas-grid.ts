// A grid that is painted on a canvas. Its rows have no boxes, and an empty pane over it does the scrolling.
import { closestMatch, lineage } from '../dom/tree.js';
import { canvasOf } from '../visibility/visibility.js';

const LAYERS = 4;

export function paneOverCanvas(row: Element | undefined): Element | undefined {
  const scrolls = (box: Element) =>
    box.scrollHeight > box.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(box).overflowY);
  const canvas = row && canvasOf(row);
  if (!canvas) return undefined;
  const { x, y, width, height } = canvas.getBoundingClientRect();
  const liesOver = (box: Element) => {
    const other = box.getBoundingClientRect();
    return Math.abs(other.x - x) + Math.abs(other.y - y) < Math.min(width, height) / 4;
  };
  const widget = [...lineage(canvas)].slice(0, LAYERS).at(-1);
  return [...(widget?.querySelectorAll('div') ?? [])].find((box) => scrolls(box) && liesOver(box));
}

/** Where the row would lie in the pane, by its number. */
export function paintedPlace(row: Element, pane: Element): { along: number; size: number } | undefined {
  const numbered = canvasOf(row) && closestMatch(row, '[aria-rowindex]');
  const count = Number(numbered && closestMatch(numbered, '[aria-rowcount]')?.ariaRowCount);
  if (!numbered || !(count > 0)) return undefined;
  const size = pane.scrollHeight / count;
  return { along: (Number(numbered.ariaRowIndex) - 1) * size, size };
}

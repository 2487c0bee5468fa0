// Signs of rows that a list has, does not draw, and keeps no room for.

import { nextFrame } from '../activity/activity.js';
import { selectAll } from '../dom/selectors.js';
import { visibleText } from '../dom/text.js';
import { closest, lineage, parentOf } from '../dom/tree.js';
import { listensFor } from './scroll-listeners.js';
import { ROWS, TABLES } from './table.js';

/** How far above its rows a widget may listen. */
const LAYERS = 4;
const WHEEL_PX = 300;

/** How many rows the list tells screen readers that it has, if it has not drawn the last of them. */
export function statedRows(match: Element): number | undefined {
  const grid = closest(match, (each) => each.matches(TABLES) && each.hasAttribute('aria-rowcount'));
  const item = closest(match, (each) => each.hasAttribute('aria-setsize'));
  const rows = grid ? selectAll(grid, ROWS) : [...(item?.parentElement?.children ?? [])];
  const places = rows.map((row) => Number(grid ? row.ariaRowIndex : row.ariaPosInSet));
  const reached = places.reduce((most, place) => Math.max(most, place || 0), rows.length);
  const headers = rows.filter((row) => row.querySelector('th:not([scope=row]), [role=columnheader]')).length;
  const stated = Number(grid ? grid.ariaRowCount : item?.ariaSetSize);
  // Grids are often out by one over their header.
  return stated > reached + (grid ? 1 : 0) ? stated - headers : undefined;
}

/** Whether a turn of the wheel draws other rows, though no pane is left to scroll. It is turned back after. */
export async function imitatesScrolling(matches: Element[]): Promise<boolean> {
  const last = matches.at(-1);
  const list = last && closest(parentOf(last), (each) => each.contains(matches[0] ?? null));
  const widget = [...lineage(list ?? null)].slice(0, LAYERS).find((box) => listensFor('wheel', box));
  if (!list || !widget || widget === document.body || widget === document.documentElement) return false;

  const lines = () => visibleText(widget).split('\n');
  const turn = async (deltaY: number) => {
    widget.addEventListener('wheel', (event) => event.stopPropagation(), { once: true });
    const event = new WheelEvent('wheel', { deltaY, bubbles: true, cancelable: true, composed: true });
    (list.isConnected ? list : widget).dispatchEvent(event);
    await nextFrame();
    await nextFrame();
  };
  const before = lines();
  await turn(WHEEL_PX);
  const after = lines();
  const hasMoved = after.filter((line, index) => line !== before[index]).length > after.length / 2;
  if (hasMoved) await turn(-WHEEL_PX);
  // Rows that were only put in another order, or all drawn already, are no news.
  return hasMoved && after.some((line) => !before.includes(line));
}

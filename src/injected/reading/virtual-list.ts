// Detects a virtual list: one that draws only the rows in view.

import { nextFrame } from '../activity/frames.js';
import { intercept } from '../activity/jobs.js';
import { visibleText } from '../dom/text.js';
import { closest, isRoot, lineage, parentOf, selectAll, textNodesUnder } from '../dom/tree.js';
import { ROWS, TABLES } from './table.js';

/** No list wraps its rows in more layers than this, inside the box that has the height of them all. */
const LAYERS = 6;
const SIZES = ['height', 'minHeight', 'flexBasis', 'paddingTop', 'paddingBottom', 'marginTop'] as const;

/** A script that keeps room for rows has to work it out, so it stands in the element's own style. */
function roomSetOn({ style }: Element & Partial<ElementCSSInlineStyle>): number {
  return Math.max(...SIZES.map((name) => Number(/^([\d.e+]+)px$/.exec(style?.[name] ?? '')?.[1] ?? 0)));
}

function roomKeptBy(box: Element): number {
  const spacers = [box.firstElementChild, box.lastElementChild].flatMap((child) =>
    child && child.textContent.trim() === '' && !child.matches('img, svg, canvas, iframe, video')
      ? [child, ...child.children]
      : [],
  );
  return Math.max(...[box, ...spacers].map(roomSetOn));
}

function drawnIn(box: Element): { top: number; bottom: number } {
  const drawn = { top: Infinity, bottom: -Infinity };
  const holders = textNodesUnder(box).flatMap((node) => (node.data.trim() && parentOf(node)) || []);
  for (const holder of new Set([...holders, ...box.querySelectorAll('img')])) {
    const { top, bottom, height } = holder.getBoundingClientRect();
    if (height > 0)
      Object.assign(drawn, { top: Math.min(drawn.top, top), bottom: Math.max(drawn.bottom, bottom) });
  }
  return drawn;
}

/** `pane` is what scrolls the rows. */
export function isVirtual(rows: Element[], pane: Element): boolean {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last || first === last) return false;
  const isPage = pane === document.scrollingElement;
  const viewTop = isPage ? 0 : pane.getBoundingClientRect().top;
  const viewBottom = viewTop + pane.clientHeight;
  const rowHeight = Math.max(last.getBoundingClientRect().height, 20);

  for (const box of [...lineage(closest(first, (each) => each.contains(last)) ?? null)].slice(0, LAYERS)) {
    const kept = roomKeptBy(box);
    if (kept >= rowHeight) {
      const start = viewTop - pane.scrollTop;
      const { top, bottom } =
        box === pane ? { top: start, bottom: start + pane.scrollHeight } : box.getBoundingClientRect();
      const drawn = drawnIn(box);
      // Such a list fills the view, and its blank room lies beyond.
      const below =
        drawn.bottom > viewBottom - 2 * rowHeight ? bottom - Math.max(drawn.bottom, viewBottom) : 0;
      const above = drawn.top < viewTop + 2 * rowHeight ? Math.min(drawn.top, viewTop) - top : 0;
      const blank = Math.max(below, above);
      if (blank >= rowHeight && kept >= blank / 2) return true;
    }
    if (box === pane) break;
  }
  return false;
}

const listening = { wheel: new WeakSet<object>(), scroll: new WeakSet<object>() };
let observesSight = false;

export function watchScrollListeners(): void {
  intercept(EventTarget.prototype, 'addEventListener', (proceed, args, target) => {
    const type = args[0] === 'mousewheel' ? 'wheel' : args[0];
    if (type === 'wheel' || type === 'scroll') listening[type].add(target ?? window);
    return proceed(args);
  });
  intercept(IntersectionObserver.prototype, 'observe', (proceed, args) => {
    observesSight = true;
    return proceed(args);
  });
}

function listensFor(type: 'wheel' | 'scroll', target: EventTarget): boolean {
  return listening[type].has(target) || Boolean((target as HTMLElement)[`on${type}`]);
}

/** Whether the page would notice that this pane had been scrolled. */
export function noticesScrolling(pane: Element): boolean {
  const targets = pane === document.scrollingElement ? [window, document] : [pane];
  return observesSight || targets.some((target) => listensFor('scroll', target));
}

/** How far above its rows a widget may listen. */
const LISTENER_LAYERS = 4;
const WHEEL_PX = 300;

/** What the list tells screen readers: how many rows it has, and how far those that are drawn reach. */
function countOf(match: Element) {
  const grid = closest(match, (each) => each.matches(TABLES) && each.hasAttribute('aria-rowcount'));
  const item = closest(match, (each) => each.hasAttribute('aria-setsize'));
  const rows = grid ? selectAll(grid, ROWS) : [...(item?.parentElement?.children ?? [])];
  const places = rows.map((row) => Number(grid ? row.ariaRowIndex : row.ariaPosInSet));
  const reached = places.reduce((most, place) => Math.max(most, place || 0), rows.length);
  const headers = rows.filter((row) => row.querySelector('th:not([scope=row]), [role=columnheader]')).length;
  const stated = Number(grid ? grid.ariaRowCount : item?.ariaSetSize);
  return { stated, reached, headers, isGrid: grid !== undefined };
}

/** How many rows the list says that it has, if it has not drawn the last of them. */
export function statedRows(match: Element): number | undefined {
  const { stated, reached, headers, isGrid } = countOf(match);
  // Grids are often out by one over their header.
  return stated > reached + (isGrid ? 1 : 0) ? stated - headers : undefined;
}

export function hasDrawnLastRow(match: Element): boolean {
  const { stated, reached } = countOf(match);
  return stated === reached;
}

/** Whether a turn of the wheel draws other rows, though no pane is left to scroll. It is turned back after. */
export async function imitatesScrolling(matches: Element[]): Promise<boolean> {
  const last = matches.at(-1);
  const list = last && closest(parentOf(last), (each) => each.contains(matches[0] ?? null));
  const widget = [...lineage(list ?? null)].slice(0, LISTENER_LAYERS).find((box) => listensFor('wheel', box));
  if (!list || !widget || isRoot(widget)) return false;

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
  // Rows that were only reordered, or were drawn before, are not new.
  return hasMoved && after.some((line) => !before.includes(line));
}

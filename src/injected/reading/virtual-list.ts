// Tells a list that draws only the rows in sight, and keeps blank room for the rest.
import { closest, lineage, parentOf, textNodesUnder } from '../dom/tree.js';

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

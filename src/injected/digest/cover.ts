// Whether something lies over an element, wherever the page is scrolled to.
import { closestMatch, encloses, hitAt, isRoot, lineage, parentOf } from '../dom/tree.js';
import { isClear } from '../visibility/legibility.js';

export interface Cover {
  layer: Element;
  /** False for a sticky header and the like, from under which the element can be scrolled. */
  isLasting: boolean;
}

const PICTURES = /^(iframe|img|canvas|video)$/;
/** Shares of a box's width and height. */
const SPOTS = [
  [0.5, 0.5],
  [0.1, 0.2],
  [0.9, 0.8],
] as const;
const ALONG_PANE = [0.5, 0.3, 0.7, 0.1, 0.9];
const COLUMN_WIDTH = 16;
/** In pixels. A point in so thin a part may round to the next element. */
const SLIVER = 4;

const positionOf = (element: Element) => getComputedStyle(element).position;
const areaOf = ({ width, height }: DOMRect) => width * height;
const viewport = () => new DOMRect(0, 0, document.documentElement.clientWidth || innerWidth, innerHeight);
const holds = (box: DOMRect, x: number, y: number) =>
  box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;

function overlap(a: DOMRect, b: DOMRect): DOMRect | undefined {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [width, height] = [Math.min(a.right, b.right) - left, Math.min(a.bottom, b.bottom) - top];
  return width > SLIVER && height > SLIVER ? new DOMRect(left, top, width, height) : undefined;
}

function isPainted(element: Element): boolean {
  const { backgroundColor, backdropFilter, opacity } = getComputedStyle(element);
  const hasPaint = !isClear(backgroundColor) || backdropFilter !== 'none' || PICTURES.test(element.localName);
  return hasPaint && opacity !== '0';
}

/** What is drawn at a point, topmost first. */
const stackAt = (x: number, y: number) =>
  [hitAt(x, y) ?? [], document.elementsFromPoint(x, y).slice(1)].flat();

/** The floating box that is drawn over the element's own part of the page. A clear link over a card hides nothing. */
function layerAt(x: number, y: number, stack: Element[], element: Element): Element | undefined {
  const own = new Set(lineage(element));
  for (const hit of stack) {
    if (encloses(element, hit)) break;
    const apart = [...lineage(hit)].filter((each) => !own.has(each));
    const layer = apart.findLast(
      (each) =>
        each.matches(':modal') ||
        (/absolute|fixed|sticky/.test(positionOf(each)) && holds(each.getBoundingClientRect(), x, y)),
    );
    if (!layer) break;
    const shutsOff = positionOf(layer) === 'fixed' || layer.matches(':modal');
    if (shutsOff || apart.slice(0, apart.indexOf(layer) + 1).some(isPainted)) return layer;
  }
  return undefined;
}

/** For one look at a page that does not change meanwhile. */
export class Covers {
  private readonly panes = new Map<Element, Element | undefined>();
  private readonly stacks = new Map<string, Element[]>();

  over(element: Element): Cover | undefined {
    const inert = closestMatch(element, '[inert]');
    if (inert) return { layer: inert, isLasting: true };
    // The pointer passes through many toasts, and so finds the shade that is behind them.
    const isUntouchable = getComputedStyle(element).pointerEvents === 'none';
    if (isUntouchable && [...lineage(element)].some((each) => positionOf(each) === 'fixed')) return undefined;

    const box = element.getBoundingClientRect();
    const pane = this.paneOf(element);
    const shown = this.shownPart(element);
    if (!shown) return pane && this.overPane(pane, element);
    const layers: Element[] = [];
    for (const [across, down] of SPOTS) {
      const [x, y] = [shown.x + across * shown.width, shown.y + down * shown.height];
      const found = layerAt(x, y, stackAt(x, y), element);
      if (!found) return undefined;
      layers.push(found);
    }
    // A box of about its own size is the face that a widget has put on it.
    const layer = layers.find(
      (each) => positionOf(each) !== 'absolute' || areaOf(each.getBoundingClientRect()) >= 2 * areaOf(box),
    );
    if (!layer) return undefined;
    const isLasting = !pane || this.scrollsIn(pane, layer) || this.overPane(pane, element) !== undefined;
    return { layer, isLasting };
  }

  /** The nearest box that scrolls the element. */
  private paneOf(element: Element): Element | undefined {
    if (this.panes.has(element)) return this.panes.get(element);
    const parent = positionOf(element) === 'fixed' ? null : parentOf(element);
    const pane = parent ? (scrolls(parent) ? parent : this.paneOf(parent)) : undefined;
    this.panes.set(element, pane);
    return pane;
  }

  private scrollsIn(pane: Element, layer: Element): boolean {
    if (positionOf(layer) === 'sticky') return false;
    const own = this.paneOf(layer);
    return own !== undefined && (own === pane || this.scrollsIn(pane, own));
  }

  private shownPart(element: Element): DOMRect | undefined {
    if (element === document.documentElement) return viewport();
    const pane = this.paneOf(element);
    const frame = pane ? this.shownPart(pane) : viewport();
    return frame && overlap(element.getBoundingClientRect(), frame);
  }

  /** What covers every place that the element could be scrolled to. */
  private overPane(pane: Element, element: Element): Cover | undefined {
    const frame = this.shownPart(pane);
    if (!frame) return this.over(pane);
    const box = element.getBoundingClientRect();
    const [middleX, middleY] = [box.x + box.width / 2, box.y + box.height / 2];
    const column = Math.round(middleX / COLUMN_WIDTH) * COLUMN_WIDTH;
    const isFixedAcross =
      pane.scrollWidth <= pane.clientWidth + 1 && frame.left < column && column < frame.right;
    let layer: Element | undefined;
    for (const x of isFixedAcross ? [column] : ALONG_PANE.map((share) => frame.x + share * frame.width)) {
      for (const y of ALONG_PANE.map((share) => frame.y + share * frame.height)) {
        const stack = this.stacks.get(`${x},${y}`) ?? stackAt(x, y);
        this.stacks.set(`${x},${y}`, stack);
        layer = layerAt(x, y, stack, element);
        if (!layer) return undefined;
        if (this.scrollsIn(pane, layer) && !holds(layer.getBoundingClientRect(), middleX, middleY))
          return undefined;
      }
    }
    if (!layer) return undefined;
    // A pane that is itself under a sticky header can be scrolled out from there.
    const outer = this.paneOf(pane);
    const canLeave = outer && !this.scrollsIn(outer, layer) && !this.overPane(outer, pane);
    return canLeave ? undefined : { layer, isLasting: true };
  }
}

function scrolls(box: Element): boolean {
  if (box === document.documentElement) {
    const page = document.scrollingElement ?? box;
    return page.scrollHeight > innerHeight + 1 || page.scrollWidth > innerWidth + 1;
  }
  // The body's overflow belongs to the viewport, unless the root has its own.
  if (isRoot(box) && getComputedStyle(document.documentElement).overflow === 'visible') return false;
  if (!/auto|scroll|hidden/.test(getComputedStyle(box).overflow)) return false;
  return box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
}

// Which items of a page are on top, as in a dialog, menu or drawer, and which are covered.
import { standInFor } from '../dom/control-state.js';
import { closest, closestMatch, encloses, lineage, selectAll } from '../dom/tree.js';
import { DIALOGS } from '../fingerprint/surroundings.js';
import { isInViewport, isVisible } from '../visibility/visibility.js';
import { type Cover, Covers } from './cover.js';

const MENUS = '[role=menu], [role=listbox]';
/** More than a screen can show to a person. */
const MOST_IN_VIEW = 600;

const floats = (element: Element) => /absolute|fixed/.test(getComputedStyle(element).position);

/** Dialogs, and the menus that a control has opened, whether or not they cover anything. */
function declaredLayers(): Element[] {
  const found = selectAll(document, `${DIALOGS}, [popover], [aria-expanded=true][aria-controls]`);
  const layers = found.flatMap((each) => {
    if (each.matches(`${DIALOGS}, [popover]`)) return each;
    const tree = each.getRootNode() as Document | ShadowRoot;
    const opened = tree.getElementById(each.getAttribute('aria-controls') ?? '');
    return opened?.matches(MENUS) ? opened : [];
  });
  return layers.filter((layer) => closest(layer, floats) && isVisible(layer));
}

export class Stacking {
  private readonly covers = new Covers();
  private readonly known = new Map<Element, Cover | undefined>();
  /** Each layer, with the elements that it was seen to lie over. */
  private readonly layers = new Map<Element, Element[]>(declaredLayers().map((layer) => [layer, []]));
  private readonly levels = new Map<Element, number>();

  constructor(elements: Element[]) {
    for (const element of elements.filter(isInViewport).slice(0, MOST_IN_VIEW)) {
      const { layer, isLasting } = this.coverOf(element) ?? {};
      if (!layer || encloses(layer, element) || !isVisible(element)) continue;
      if (isLasting || layer.matches(MENUS) || layer.querySelector(MENUS)?.textContent === layer.textContent)
        this.layers.set(layer, [...(this.layers.get(layer) ?? []), element]);
    }
  }

  isCovered(element: Element): boolean {
    return this.coverOf(element)?.isLasting ?? false;
  }

  /** A layer that is only there to shut off what is behind it. */
  isShade(element: Element): boolean {
    const layer = closest(element, (each) => (this.layers.get(each)?.length ?? 0) > 0);
    if (!layer || element.childElementCount > 0 || element.textContent.trim() !== '') return false;
    return element.clientWidth >= layer.clientWidth && element.clientHeight >= layer.clientHeight;
  }

  /** 0 in the page itself, 1 in a layer over it, and 2 in a layer over that one. */
  levelOf(element: Element): number {
    if (this.layers.size === 0) return 0;
    const known = this.levels.get(element);
    if (known !== undefined) return known;
    const [, parent] = lineage(element);
    const level = Math.max(parent ? this.levelOf(parent) : 0, this.ownLevel(element));
    this.levels.set(element, level);
    return level;
  }

  private ownLevel(element: Element): number {
    const under = this.layers.get(element);
    if (!under) return floats(element) && this.liesOverLayer(element) ? 1 : 0;
    const isInLayer = (each: Element) => closest(each, (box) => this.layers.has(box)) !== undefined;
    return closestMatch(element, MENUS) || under.some(isInLayer) ? 2 : 1;
  }

  /** As a panel does that stands on a shade. */
  private liesOverLayer(element: Element): boolean {
    if (!isInViewport(element)) return false;
    const { x, y, width, height } = element.getBoundingClientRect();
    const stack = document.elementsFromPoint(x + width / 2, y + height / 2);
    const below = stack.includes(element) ? stack.slice(stack.indexOf(element) + 1) : [];
    return below.some((each) => this.layers.has(each) && !encloses(element, each));
  }

  private coverOf(element: Element): Cover | undefined {
    if (!this.known.has(element)) {
      const standIn = element.matches('input, select, textarea') ? standInFor(element) : undefined;
      const cover = this.covers.over(element);
      this.known.set(element, standIn && cover ? this.covers.over(standIn) : cover);
    }
    return this.known.get(element);
  }
}

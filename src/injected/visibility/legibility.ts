// Whether text that is drawn can be read.
import { closest, encloses, parentOf } from '../dom/tree.js';
import { remembered } from './still.js';

const CANVAS = { light: 'rgb(255, 255, 255)', dark: 'rgb(18, 18, 18)' };

export const isClear = (color: string) => /^rgba\(.*, 0\)$/.test(color);

function looksSame(first: string, second: string): boolean {
  const [a, b] = [first, second].map((color) => /^rgb\((\d+), (\d+), (\d+)\)$/.exec(color)?.slice(1));
  return a && b
    ? a.every((level, index) => Math.abs(Number(level) - Number(b[index])) <= 3)
    : first === second;
}

/** The root's style says which schemes a document has, or else its `meta`. With both, the reader's wish decides. */
const isDark = remembered((page: Document): boolean => {
  const { colorScheme } = getComputedStyle(page.documentElement);
  // The browser keeps this list, whereas a selector would search the whole page for each text.
  const meta = [...page.getElementsByTagName('meta')].find(
    ({ name }) => name.toLowerCase() === 'color-scheme',
  );
  const schemes = colorScheme === 'normal' ? (meta?.content ?? '') : colorScheme;
  return (
    /\bdark\b/i.test(schemes) &&
    (!/\blight\b/i.test(schemes) || matchMedia('(prefers-color-scheme: dark)').matches)
  );
});

/** The colour behind an element's text. Undefined where a picture or a layer may be there. */
const backdropOf = remembered((element: Element): string | undefined => {
  const style = getComputedStyle(element);
  if (style.backgroundImage !== 'none' || style.textShadow !== 'none') return undefined;
  if (style.position !== 'static' || style.display.includes('grid')) return undefined;
  if (!isClear(style.backgroundColor)) return style.backgroundColor;
  const parent = parentOf(element);
  if (parent) return backdropOf(parent);
  const { ownerDocument } = element;
  const view = ownerDocument.defaultView;
  if (view !== view?.top) {
    // A frame is see-through, unless its scheme differs from that of the page around it.
    const owner = view?.frameElement;
    if (!owner) return undefined;
    if (isDark(owner.ownerDocument) === isDark(ownerDocument)) return backdropOf(owner);
  }
  return isDark(ownerDocument) ? CANVAS.dark : CANVAS.light;
});

function blendsIn(element: Element, color: string): boolean {
  const backdrop = backdropOf(element);
  return backdrop !== undefined && looksSame(backdrop, color);
}

/** Whether the text directly in an element that is itself shown can be read. */
export function showsText(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.visibility !== 'visible' || style.contentVisibility === 'hidden') return false;
  if (element instanceof HTMLDetailsElement && !element.open) return false;
  if (Number.parseFloat(style.fontSize) < 2 || Number.parseFloat(style.textIndent) < -900) return false;
  if (element instanceof SVGElement) return true;
  const ink = style.webkitTextFillColor;
  if (!isClear(ink)) return !blendsIn(element, ink);
  return closest(element, (ancestor) => getComputedStyle(ancestor).backgroundClip === 'text') !== undefined;
}

/** As under a paywall. */
export function isBlurred({ filter }: CSSStyleDeclaration): boolean {
  return Number(/blur\(([\d.]+)px/.exec(filter)?.[1]) >= 4;
}

/** A splash screen or lock screen: an opaque layer over the whole window, with the page still under it. */
function isOverlay(element: Element): boolean {
  const { position, backgroundColor, opacity, zIndex } = getComputedStyle(element);
  if (position !== 'fixed' || !backgroundColor.startsWith('rgb(') || opacity !== '1' || Number(zIndex) < 0)
    return false;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const scrollbar = 20;
  return left <= 0 && top <= 0 && right >= innerWidth - scrollbar && bottom >= innerHeight - scrollbar;
}

/** Returns a test for whether an element's own text is behind such a layer. */
export function overlayTest(): (element: Element) => boolean {
  const overlay = closest(document.elementFromPoint(innerWidth / 2, innerHeight / 2), isOverlay);
  if (!overlay) return () => false;
  return (element) => {
    if (encloses(overlay, element)) return false;
    const { x, y, width, height } = element.getBoundingClientRect();
    const layers = document.elementsFromPoint(x + width / 2, y + height / 2);
    if (layers.includes(element) && layers.includes(overlay))
      return layers.indexOf(overlay) < layers.indexOf(element);
    // Where no pointer reaches, only what is positioned can be in front.
    return !closest(element, (each) => getComputedStyle(each).position !== 'static');
  };
}

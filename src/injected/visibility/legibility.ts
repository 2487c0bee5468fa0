// Whether text that is drawn can be read.
import { closest, lineage } from '../dom/tree.js';

const CANVAS = { light: 'rgb(255, 255, 255)', dark: 'rgb(18, 18, 18)' };

export const isClear = (color: string) => /^rgba\(.*, 0\)$/.test(color);

function looksSame(first: string, second: string): boolean {
  const [a, b] = [first, second].map((color) => /^rgb\((\d+), (\d+), (\d+)\)$/.exec(color)?.slice(1));
  return a && b
    ? a.every((level, index) => Math.abs(Number(level) - Number(b[index])) <= 3)
    : first === second;
}

/** The root's style says which schemes a document has, or else its `meta`. With both, the reader's wish decides. */
function isDark(page: Document): boolean {
  const { colorScheme } = getComputedStyle(page.documentElement);
  const meta = page.querySelector('meta[name=color-scheme i]')?.getAttribute('content') ?? '';
  const schemes = colorScheme === 'normal' ? meta : colorScheme;
  return (
    /\bdark\b/i.test(schemes) &&
    (!/\blight\b/i.test(schemes) || matchMedia('(prefers-color-scheme: dark)').matches)
  );
}

/** Text in the colour of what is behind it. Where a picture or a layer may be behind, it is not. */
function blendsIn(element: Element, color: string): boolean {
  for (const ancestor of lineage(element)) {
    const style = getComputedStyle(ancestor);
    if (style.backgroundImage !== 'none' || style.textShadow !== 'none') return false;
    if (style.position !== 'static' || style.display.includes('grid')) return false;
    if (!isClear(style.backgroundColor)) return looksSame(style.backgroundColor, color);
  }
  const { ownerDocument } = element;
  const view = ownerDocument.defaultView;
  if (view !== view?.top) {
    // A frame is see-through, unless its scheme differs from that of the page around it.
    const owner = view?.frameElement;
    if (!owner) return false;
    if (isDark(owner.ownerDocument) === isDark(ownerDocument)) return blendsIn(owner, color);
  }
  return looksSame(color, isDark(ownerDocument) ? CANVAS.dark : CANVAS.light);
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

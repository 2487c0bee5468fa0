// A splash screen or lock screen: an opaque layer over the whole window, with the page still under it.
import { closest, encloses } from '../dom/tree.js';

function isCurtain(element: Element): boolean {
  const { position, backgroundColor, opacity, zIndex } = getComputedStyle(element);
  if (position !== 'fixed' || !backgroundColor.startsWith('rgb(') || opacity !== '1' || Number(zIndex) < 0)
    return false;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const scrollbar = 20;
  return left <= 0 && top <= 0 && right >= innerWidth - scrollbar && bottom >= innerHeight - scrollbar;
}

/** Gives a test for whether an element's own text is behind such a layer. */
export function overlayTest(): (element: Element) => boolean {
  const curtain = closest(document.elementFromPoint(innerWidth / 2, innerHeight / 2), isCurtain);
  if (!curtain) return () => false;
  return (element) => {
    if (encloses(curtain, element)) return false;
    const { x, y, width, height } = element.getBoundingClientRect();
    const layers = document.elementsFromPoint(x + width / 2, y + height / 2);
    if (layers.includes(element) && layers.includes(curtain))
      return layers.indexOf(curtain) < layers.indexOf(element);
    // Where no pointer reaches, only what is positioned can be in front.
    return !closest(element, (each) => getComputedStyle(each).position !== 'static');
  };
}

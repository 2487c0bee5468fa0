import { isPassword } from '../dom/control-state.js';
import { isTextless } from '../dom/text.js';
import { childrenOf } from '../dom/tree.js';
import { showsText } from '../visibility/legibility.js';
import { hidesContent, isWhollyInvisible } from '../visibility/visibility.js';

const ADDRESS_ATTRIBUTES = ['href', 'src', 'action', 'poster'];

/** An attribute's value, with addresses made absolute. */
export function attributeOf(element: Element, name: string): string | null {
  const value = element.getAttribute(name);
  if (!value?.trim() || !ADDRESS_ATTRIBUTES.includes(name.toLowerCase())) return value;
  return URL.canParse(value, element.baseURI) ? new URL(value, element.baseURI).href : value;
}

/** The text and elements in it that can be seen, with slots filled. */
export function shownChildren(element: Element): (Text | Element)[] {
  const readable = showsText(element, getComputedStyle(element));
  return childrenOf(element).flatMap((child) => {
    if (child instanceof Text) return readable ? child : [];
    if (!(child instanceof Element) || isTextless(child)) return [];
    if (child instanceof HTMLSlotElement) return shownChildren(child);
    if (child.localName === 'br') return getComputedStyle(child).display === 'none' ? [] : child;
    return isWhollyInvisible(child) || hidesContent(child) ? [] : child;
  });
}

/** In a document of its own, a copy loads no pictures and runs no component code. */
function bareCopy(element: Element, inert: Document): Element {
  const copy = inert.importNode(element, false);
  for (const name of ADDRESS_ATTRIBUTES) {
    const address = attributeOf(element, name);
    if (address !== null) copy.setAttribute(name, address);
  }
  if (isPassword(element)) copy.removeAttribute('value');
  return copy;
}

function copyOf(element: Element, inert: Document): Element {
  const copy = bareCopy(element, inert);
  for (const child of shownChildren(element))
    copy.append(child instanceof Text ? child.data : copyOf(child, inert));
  return copy;
}

/** The markup in the element, with all that is hidden left out and every address absolute. */
export function visibleHtml(element: Element): string {
  return copyOf(element, document.implementation.createHTMLDocument()).innerHTML;
}

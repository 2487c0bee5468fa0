import { isPassword } from '../dom/control-state.js';
import { isTextless } from '../dom/text.js';
import { childrenOf } from '../dom/tree.js';
import { showsText } from '../visibility/legibility.js';
import { hidesContent, isWhollyInvisible } from '../visibility/visibility.js';
import { imageAddress } from './lazy-images.js';

const ADDRESS_ATTRIBUTES = ['href', 'src', 'action', 'poster'];

/** An attribute's value, with addresses made absolute. */
export function attributeOf(element: Element, name: string): string | null {
  const isImage = element instanceof HTMLImageElement && name.toLowerCase() === 'src';
  const value = isImage ? imageAddress(element) : element.getAttribute(name);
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

let inert: Document | undefined;

/** In a separate document, an element loads no images and runs no component code. */
export const inertDocument = () => (inert ??= document.implementation.createHTMLDocument());

function copyOf(element: Element): Element {
  const copy = inertDocument().importNode(element, false);
  for (const name of ADDRESS_ATTRIBUTES) {
    const address = attributeOf(element, name);
    if (address !== null) copy.setAttribute(name, address);
  }
  if (isPassword(element)) copy.removeAttribute('value');
  for (const child of shownChildren(element)) copy.append(child instanceof Text ? child.data : copyOf(child));
  return copy;
}

/** The markup in the element, with all that is hidden left out and every address absolute. */
export function visibleHtml(element: Element): string {
  return copyOf(element).innerHTML;
}

export function make(
  tag: string,
  children: (Node | string)[],
  attributes: Record<string, string | null> = {},
): Element {
  const element = inertDocument().createElement(tag);
  for (const child of children) element.append(child);
  for (const [name, value] of Object.entries(attributes))
    if (value !== null) element.setAttribute(name, value);
  return element;
}

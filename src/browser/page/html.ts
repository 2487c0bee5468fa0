import { showsText } from './legibility.js';
import { isTextless } from './text.js';
import { childrenOf } from './tree.js';
import { hidesContent } from './visibility.js';

const ADDRESS_ATTRIBUTES = ['href', 'src', 'action', 'poster'];

/** An attribute's value, with addresses made absolute. */
export function attributeOf(element: Element, name: string): string | null {
  const value = element.getAttribute(name);
  if (!value?.trim() || !ADDRESS_ATTRIBUTES.includes(name.toLowerCase())) return value;
  return URL.canParse(value, element.baseURI) ? new URL(value, element.baseURI).href : value;
}

function copyChildren(element: Element, into: Element): void {
  const readable = showsText(element, getComputedStyle(element));
  for (const child of childrenOf(element)) {
    if (child instanceof Text && readable) into.append(child.data);
    if (!(child instanceof Element) || isTextless(child)) continue;
    if (child instanceof HTMLSlotElement) copyChildren(child, into);
    else if (child.localName === 'br' || !hidesContent(child)) into.append(copyOf(child, into.ownerDocument));
  }
}

function copyOf(element: Element, inert: Document): Element {
  const copy = inert.importNode(element, false);
  for (const name of ADDRESS_ATTRIBUTES) {
    const address = attributeOf(element, name);
    if (address !== null) copy.setAttribute(name, address);
  }
  copyChildren(element, copy);
  return copy;
}

/** The element's markup with all that is hidden left out and every address absolute. */
export function visibleHtml(element: Element, part: 'innerHTML' | 'outerHTML'): string {
  // In a document of its own, the copy loads no pictures and runs no component code.
  return copyOf(element, document.implementation.createHTMLDocument())[part];
}

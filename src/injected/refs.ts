/** Names an element between calls. A ref from an earlier document never names one in a later. */
export type Ref = string;

export class GoneError extends Error {}

export const documentId = crypto.getRandomValues(new Uint32Array(1))[0];
const refs = new WeakMap<Element, Ref>();
const elements = new Map<Ref, WeakRef<Element>>();
let pinned: Element | undefined;

export function refOf(element: Element): Ref {
  let ref = refs.get(element);
  if (!ref) {
    ref = `${documentId}:${elements.size}`;
    refs.set(element, ref);
    elements.set(ref, new WeakRef(element));
  }
  return ref;
}

/** A ref that holds though the element is not in the page, as a file input that a script made need not be. */
export function pin(element: Element): Ref {
  pinned = element;
  return refOf(element);
}

export function findElement(ref: Ref): Element | undefined {
  const element = elements.get(ref)?.deref();
  return element?.isConnected || element === pinned ? element : undefined;
}

export function elementOf(ref: Ref): Element {
  const element = findElement(ref);
  if (!element) throw new GoneError();
  return element;
}

/** Lets Node name the element by its ref. */
export function onElement<A extends unknown[], R>(work: (element: Element, ...args: A) => R) {
  return (ref: Ref, ...args: A) => work(elementOf(ref), ...args);
}

export function onElements<A extends unknown[], R>(work: (elements: Element[], ...args: A) => R) {
  return (refs: Ref[], ...args: A) => work(refs.map(elementOf), ...args);
}

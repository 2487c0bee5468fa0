/** Names an element between calls. A ref from an earlier document never names one in a later. */
export type Ref = string;

export class GoneError extends Error {}

const documentId = crypto.getRandomValues(new Uint32Array(1))[0];
const refs = new WeakMap<Element, Ref>();
const elements = new Map<Ref, WeakRef<Element>>();

export function refOf(element: Element): Ref {
  let ref = refs.get(element);
  if (!ref) {
    ref = `${documentId}:${elements.size}`;
    refs.set(element, ref);
    elements.set(ref, new WeakRef(element));
  }
  return ref;
}

export function findElement(ref: Ref): Element | undefined {
  const element = elements.get(ref)?.deref();
  return element?.isConnected ? element : undefined;
}

export function elementOf(ref: Ref): Element {
  const element = findElement(ref);
  if (!element) throw new GoneError();
  return element;
}

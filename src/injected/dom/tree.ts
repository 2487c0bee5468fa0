// The page as it is drawn: open shadow roots entered, slots filled.

export type Root = Document | ShadowRoot | Element;

export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  // Not `instanceof`, which fails for an element of the page around a frame.
  return parent?.nodeType === Node.ELEMENT_NODE ? (parent as Element) : null;
}

export function childrenOf(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

/** The element, then each that encloses it. */
export function* lineage(element: Element | null): Generator<Element> {
  for (let current = element; current; current = parentOf(current)) yield current;
}

export function closest(element: Element | null, test: (ancestor: Element) => boolean): Element | undefined {
  for (const ancestor of lineage(element)) if (test(ancestor)) return ancestor;
  return undefined;
}

export function encloses(outer: Element, inner: Element): boolean {
  return closest(inner, (ancestor) => ancestor === outer) !== undefined;
}

/** Every element under the root, in order, those in shadow roots included. */
export function descendants(root: Root, found: Element[] = []): Element[] {
  if (root instanceof Element && root.shadowRoot) descendants(root.shadowRoot, found);
  for (const element of root.querySelectorAll('*')) {
    found.push(element);
    if (element.shadowRoot) descendants(element.shadowRoot, found);
  }
  return found;
}

export function textNodesUnder(root: Root): Text[] {
  const hosts = [...(root instanceof Element ? [root] : []), ...descendants(root)];
  const nodes: Text[] = [];
  for (const tree of [root, ...hosts.flatMap((host) => host.shadowRoot ?? [])]) {
    const walker = document.createTreeWalker(tree, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  }
  return nodes;
}

/** Drops each element that encloses another of them. */
export function innermost(elements: Element[]): Element[] {
  const enclosing = new Set(elements.flatMap((element) => [...lineage(parentOf(element))]));
  return elements.filter((element) => !enclosing.has(element));
}

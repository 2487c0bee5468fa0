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

export type Tree = Document | ShadowRoot;

/** The tree itself, and every open shadow root in it. */
export function treesUnder(root: Tree, found: Tree[] = []): Tree[] {
  found.push(root);
  const elements = root.querySelectorAll('*');
  for (let index = 0; index < elements.length; index++) {
    const inner = elements[index]?.shadowRoot;
    if (inner) treesUnder(inner, found);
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

/** Drops each element that is inside another of them. */
export function outermost(elements: Element[]): Element[] {
  const all = new Set(elements);
  return elements.filter((each) => !closest(parentOf(each), (outer) => all.has(outer)));
}

export const isRoot = (element: Element) => element === document.body || element === document.documentElement;

/** Like `Element.closest`, but it crosses shadow roots and slots. */
export function closestMatch(element: Element | null, selector: string): Element | undefined {
  return closest(element, (ancestor) => ancestor.matches(selector));
}

/** The innermost element at a point of the viewport. */
export function hitAt(x: number, y: number): Element | undefined {
  let hit = document.elementFromPoint(x, y) ?? undefined;
  for (let inner = hit?.shadowRoot?.elementFromPoint(x, y); inner && inner !== hit; ) {
    hit = inner;
    inner = hit.shadowRoot?.elementFromPoint(x, y);
  }
  return hit;
}

export function focused(): Element | undefined {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element ?? undefined;
}

/** A person cannot reach the controls behind an open modal dialog. */
export function preferModal(elements: Element[]): Element[] {
  const inModal = elements.filter((each) => closestMatch(each, 'dialog:modal, [aria-modal=true]'));
  return inModal.length > 0 ? inModal : elements;
}

/** Splits at a separator that stands outside brackets, quotes and escapes. */
function splitOutside(selector: string, separator: RegExp): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of selector.matchAll(
    /\\[\da-f]{1,6} ?|\\.|"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\s*[>+~,]\s*|./gis,
  )) {
    if (token === '(' || token === '[') depth++;
    if (token === ')' || token === ']') depth--;
    if (depth === 0 && separator.test(token)) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.filter(Boolean);
}

/** Whether `a b c` fits the element when a space may also cross into a shadow root. */
function matchesAcrossRoots(element: Element, parts: string[]): boolean {
  let current: Element | undefined = element.matches(parts.at(-1) ?? '') ? element : undefined;
  for (const part of parts.slice(0, -1).reverse()) {
    current = current && closestMatch(parentOf(current), part);
  }
  return current !== undefined;
}

/** `querySelectorAll` that reaches into open shadow roots. */
export function selectAll(root: Root, selector: string): Element[] {
  const light = [...root.querySelectorAll(selector)];
  const everything = descendants(root);
  const shadowed = everything.filter((element) => element.getRootNode() instanceof ShadowRoot);
  if (shadowed.length === 0) return light;

  const alternatives = splitOutside(selector, /^\s*,\s*$/).map((each) => splitOutside(each, /^\s$/));
  const found = new Set(light);
  for (const element of selector.includes(':scope') ? [] : shadowed) {
    if (element.matches(selector) || alternatives.some((parts) => matchesAcrossRoots(element, parts))) {
      found.add(element);
    }
  }
  return everything.filter((element) => found.has(element));
}

export function selectByXPath(root: Document | Element, expression: string): Element[] {
  // Inside an item, `//a` is meant as "a link in this item".
  const relative = root instanceof Element ? expression.replace(/^(\(*)\//, '$1./') : expression;
  const result = document.evaluate(relative, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  if (nodes.some((node) => node instanceof Attr))
    throw new Error('it selects an attribute; use "attr" for that');
  return nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? [])));
}

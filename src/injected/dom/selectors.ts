import { closest, descendants, parentOf, type Root } from './tree.js';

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
    current = current && closest(parentOf(current), (ancestor) => ancestor.matches(part));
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

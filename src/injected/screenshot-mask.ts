// Masks secrets for a screenshot. The frame reports its text, and Node finds the secrets in it, so no secret
// is sent to a frame. Highlights and animations do the masking, so the DOM does not change.
import { childrenOf, parentOf } from './dom/tree.js';

/** A stretch of one of the pieces that `shownPieces` gave last. */
export type Hit = [piece: number, start: number, end: number];

/** `isField` marks a value that a field may have cut short. */
export interface Piece {
  text: string;
  isField: boolean;
}

const HIGHLIGHT = 'taskrun-secret';
const GREY = '#808080';
const MASK_STYLE = {
  filter: 'contrast(0)',
  color: GREY,
  backgroundColor: GREY,
  textShadow: 'none',
  boxShadow: `inset 0 0 0 100vmax ${GREY}`,
};

let sources: (Text | Element)[] = [];
let ranges: Range[] = [];
const masks = new Map<Element, Animation[]>();
const styledRoots = new Set<Document | ShadowRoot>();
let sheet: CSSStyleSheet | undefined;

/** What an element draws that is in no text node of its own. */
function drawnBy(element: Element): string {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
    return /^(hidden|checkbox|radio)$/.test(element.type) ? '' : element.value || element.placeholder;
  if (element instanceof HTMLSelectElement) {
    const isList = element.multiple || element.size > 1;
    return [...(isList ? element.options : element.selectedOptions)].map(({ label }) => label).join('\n');
  }
  return element instanceof HTMLImageElement && !element.naturalWidth ? element.alt : '';
}

/** The strings in a computed value, as one. Firefox does not fill in `attr()`. Escapes are left to Node. */
function stringsIn(value: string, element: Element): string {
  const parts = value.replace(/url\(".*?"\)/g, '').matchAll(/"((?:[^"\\]|\\.)*)"|attr\(([^\s,)]+)/g);
  return [...parts].map(([, string, name = '']) => string ?? element.getAttribute(name) ?? '').join('');
}

/** What a style sheet has the element draw before its children, and after them. */
function generatedBy(element: Element): [before: string, after: string] {
  const { display, listStyleType } = getComputedStyle(element);
  const drawn = (part: string) => stringsIn(getComputedStyle(element, part).content, element);
  const marker = display.includes('list-item') ? drawn('::marker') || stringsIn(listStyleType, element) : '';
  return [marker + drawn('::before'), drawn('::after')];
}

function shownPieces(): Piece[] {
  const pieces: Piece[] = [];
  sources = [];
  const add = (source: Text | Element, text: string, isField = false) => {
    if (text.trim() === '') return;
    sources.push(source);
    pieces.push({ text, isField });
  };
  const visit = (node: Node): void => {
    if (node instanceof Text) add(node, node.data);
    if (!(node instanceof Element) || node.matches('head, script, style, noscript')) return;
    const [before, after] = generatedBy(node);
    add(node, before);
    add(node, drawnBy(node), true);
    if (!node.matches('textarea, select')) childrenOf(node).forEach(visit);
    add(node, after);
  };
  if (document.documentElement) visit(document.documentElement);
  return pieces;
}

/** The element to mask completely, where a highlight is not reliable. */
function wholeElementFor(source: Text | Element): Element | null {
  if (source instanceof Element) return source;
  const parent = parentOf(source);
  const hasShadow = parent !== null && getComputedStyle(parent).textShadow !== 'none';
  // Firefox draws no highlight there.
  const isInShadowTree = [source, parent].some((node) => node?.getRootNode() instanceof ShadowRoot);
  return !CSS.highlights || parent instanceof SVGElement || hasShadow || isInShadowTree
    ? boxOf(parent)
    : null;
}

/** An element with no box, such as a slot, has nothing to fill. */
function boxOf(element: Element | null): Element | null {
  return element && getComputedStyle(element).display === 'contents' ? boxOf(parentOf(element)) : element;
}

function maskElement(element: Element): void {
  if (masks.has(element)) return;
  // A field has a box to fill. Text in a drawing, or around an element, may stand outside any.
  const look = element instanceof SVGElement ? { opacity: 0 } : MASK_STYLE;
  const timing = { duration: 1000, iterations: Number.POSITIVE_INFINITY };
  const hidden = ['::before', '::after'].map((pseudoElement) =>
    element.animate([{ opacity: 0 }, { opacity: 0 }], { ...timing, pseudoElement }),
  );
  const clear = { color: 'transparent', textShadow: 'none' };
  const marker = element.animate([clear, clear], { ...timing, pseudoElement: '::marker' });
  masks.set(element, [element.animate([look, look], timing), marker, ...hidden]);
}

function highlight(node: Text, start: number, end: number): void {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(
      `::highlight(${HIGHLIGHT}) { color: ${GREY}; background-color: ${GREY}; text-shadow: none }`,
    );
  }
  for (const root of [node.getRootNode(), parentOf(node)?.getRootNode()]) {
    if (!(root instanceof Document || root instanceof ShadowRoot) || styledRoots.has(root)) continue;
    styledRoots.add(root);
    root.adoptedStyleSheets.push(sheet);
  }
  const range = new Range();
  range.setStart(node, Math.min(start, node.length));
  range.setEnd(node, Math.min(end, node.length));
  ranges.push(range);
}

/** Selected text is drawn over any highlight. */
function isSelected(source: Text | Element): boolean {
  const selection = getSelection();
  return selection?.type === 'Range' && selection.containsNode(source, true);
}

function maskSecrets(hits: Hit[]): void {
  for (const [piece, start, end] of hits) {
    const source = sources[piece];
    if (!source) continue;
    const whole = wholeElementFor(source) ?? (isSelected(source) ? parentOf(source) : null);
    if (whole) maskElement(whole);
    if (source instanceof Text && CSS.highlights) highlight(source, start, end);
  }
  if (ranges.length > 0) CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges));
}

function isCovered([piece, start, end]: Hit): boolean {
  const source = sources[piece];
  const whole = source && wholeElementFor(source);
  if (whole) return masks.has(whole);
  return ranges.some(
    (range) => range.startContainer === source && range.startOffset <= start && range.endOffset >= end,
  );
}

/** Removes the masks, and returns whether they hid all these hits. */
function unmaskSecrets(hits: Hit[]): boolean {
  const wereCovered = hits.every(isCovered);
  CSS.highlights?.delete(HIGHLIGHT);
  for (const animation of [...masks.values()].flat()) animation.cancel();
  for (const root of styledRoots)
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
  masks.clear();
  styledRoots.clear();
  [sources, ranges] = [[], []];
  return wereCovered;
}

/** What the page keeps in local and session storage, where it is allowed any. */
function storedValues(): { name: string; value: string }[] {
  try {
    return [localStorage, sessionStorage]
      .flatMap((storage) => Object.entries<string>(storage))
      .map(([name, value]) => ({ name, value }))
      .filter(({ value }) => value.length < 20_000);
  } catch {
    return [];
  }
}

export const secretsApi = { shownPieces, maskSecrets, unmaskSecrets, storedValues };

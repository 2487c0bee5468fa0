// Meaning that a style carries, as the tags that Markdown has for it.
import { isFormula } from '../dom/formulas.js';
import { shiftOf } from '../dom/seams.js';
import { parentOf } from '../dom/tree.js';
import { make } from './html.js';

/** Headings, quotes and the like have a look of their own, which stresses nothing. */
const NEUTRAL = 'span, font, small, div, p';
const BLOCKS = 'p, div, h1, h2, h3, h4, h5, h6, ul, ol, li, blockquote, hr, pre, table, tr, td, th';
const EMPHASIS = ['strong, b', 'em, i', 'del, s'];

const isBold = ({ fontWeight }: CSSStyleDeclaration) => Number(fontWeight) >= 600;
const isItalic = ({ fontStyle }: CSSStyleDeclaration) => fontStyle !== 'normal';

/** The tags for how the element stands out from the text around it. */
export function tagsOfStyle(element: Element): string[] {
  // A link's look is the site's, and a citation must stay `[1](…)`.
  if (!element.matches(NEUTRAL) || element.closest('a[href], code') || isFormula(element)) return [];
  const [style, around] = [getComputedStyle(element), getComputedStyle(parentOf(element) ?? element)];
  const shift = shiftOf(element, style);
  if (shift)
    return element.closest('sup, sub') || element.querySelector('a')
      ? []
      : [shift === 'raised' ? 'sup' : 'sub'];
  return [
    ...(isBold(style) && !isBold(around) ? ['strong'] : []),
    ...(isItalic(style) && !isItalic(around) ? ['em'] : []),
  ];
}

/** The element's copy, struck out if the element is. */
export function struck(element: Element, nodes: Node[]): Node[] {
  return getComputedStyle(element).textDecorationLine.includes('line-through')
    ? wrapped('del', nodes)
    : nodes;
}

/** Wraps each run of text in the tag. Markdown's marks cannot go round a block, so they go inside it. */
export function wrapped(tag: string, nodes: Node[]): Node[] {
  const result: Node[] = [];
  let run: Element | undefined;
  for (const node of nodes) {
    if (node instanceof Element && (node.matches(BLOCKS) || node.querySelector(BLOCKS))) {
      if (!node.matches('pre, [data-tex]')) node.replaceChildren(...wrapped(tag, [...node.childNodes]));
      result.push(node);
      run = undefined;
    } else if (run || node.textContent?.trim()) {
      run ??= make(tag, []);
      if (result.at(-1) !== run) result.push(run);
      run.append(node);
    } else result.push(node);
  }
  return result;
}

/** Marks that are nested or side by side would be written `****`, which means something else. */
export function joinEmphasis(root: Element): void {
  for (const span of root.querySelectorAll('span:not([data-tex])')) span.replaceWith(...span.childNodes);
  for (const kind of EMPHASIS) {
    for (const element of root.querySelectorAll(kind)) {
      const before = element.previousSibling;
      if (element.parentElement?.closest(kind)) element.replaceWith(...element.childNodes);
      else if (before instanceof Element && before.matches(kind)) {
        before.append(...element.childNodes);
        element.remove();
      }
    }
  }
}

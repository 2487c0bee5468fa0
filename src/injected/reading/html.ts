import { isPassword } from '../dom/control-state.js';
import { isTextless, visibleText } from '../dom/text.js';
import { childrenOf, lineage } from '../dom/tree.js';
import { showsText } from '../visibility/legibility.js';
import { hidesContent, isWhollyInvisible } from '../visibility/visibility.js';
import { linesOf, TABLES } from './table.js';

const ADDRESS_ATTRIBUTES = ['href', 'src', 'action', 'poster'];

/** An attribute's value, with addresses made absolute. */
export function attributeOf(element: Element, name: string): string | null {
  const value = element.getAttribute(name);
  if (!value?.trim() || !ADDRESS_ATTRIBUTES.includes(name.toLowerCase())) return value;
  return URL.canParse(value, element.baseURI) ? new URL(value, element.baseURI).href : value;
}

/** The text and elements in it that can be seen, with slots filled. */
function shownChildren(element: Element): (Text | Element)[] {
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
const inertDocument = () => (inert ??= document.implementation.createHTMLDocument());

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

const KEPT = /^(p|h[1-6]|ul|ol|li|blockquote|hr|br|a|img|em|i|strong|b|del|s|code|sup|sub)$/;
const BLOCKS = /^(p|h[1-6]|ul|ol|li|blockquote|hr|div)$/;
const TEX = 'annotation[encoding="application/x-tex"]';

function make(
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

/** `inLine`: inside a link or a table's cell, where Markdown has no blocks. */
function contentsOf(element: Element, inLine: boolean): (Node | string)[] {
  const keepsLines = /^(pre|break-spaces)/.test(getComputedStyle(element).whiteSpace);
  const children = shownChildren(element);
  return children.flatMap((child): (Node | string)[] => {
    if (child instanceof Element) return rewrite(child, inLine);
    if (
      !keepsLines ||
      (!child.data.trim() && children.some((each) => each instanceof Element && isBlock(each)))
    )
      return [child.data];
    return child.data.split('\n').flatMap((line, index) => (index > 0 ? [make('br', []), line] : line));
  });
}

function isBlock(element: Element): boolean {
  const { display, position } = getComputedStyle(element);
  // A badge's number is often placed absolutely, or as a flex item, which makes a block of it in name only.
  const isInBadge = /^inline-/.test(getComputedStyle(element.parentElement ?? element).display);
  return !/^(inline|contents|ruby|table-cell)/.test(display) && position !== 'absolute' && !isInBadge;
}

/** A block's header and copy button are no part of its code. */
function codeBlock(pre: Element): Element {
  const [only, ...others] = pre.querySelectorAll('code');
  const code = only && others.length === 0 ? only : pre;
  const classes = [...lineage(code)].slice(0, 4).map((each) => each.getAttribute('class'));
  const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes.join(' '))?.[1];
  const indent = /^\n*([ \t]*)/.exec(code.textContent)?.[1] ?? '';
  return make('pre', [
    make('code', [indent + visibleText(code)], { class: language ? `language-${language}` : null }),
  ]);
}

/** Markdown has no spans, and its first row is always a header. */
function table(element: Element): Node[] {
  const lines = linesOf(element);
  const width = lines.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
  const rows = lines.map(({ cells }, index) => {
    const tag =
      index === 0 && cells.some((cell) => cell?.matches('thead *, th, [role=columnheader]')) ? 'th' : 'td';
    return make(
      'tr',
      Array.from({ length: width }, (_, column) =>
        make(tag, cells[column] ? contentsOf(cells[column], true) : []),
      ),
    );
  });
  const caption = shownChildren(element).find((child) => child instanceof HTMLTableCaptionElement);
  return [...(caption ? [make('p', contentsOf(caption, false))] : []), make('table', rows)];
}

function link(element: Element): (Node | string)[] {
  const [href, contents] = [attributeOf(element, 'href'), contentsOf(element, true)];
  const anchor = make('a', contents, { href });
  if (!anchor.textContent.trim() && !anchor.querySelector('img')) return [anchor.textContent];
  return href && !/^\s*(javascript|data|vbscript):/i.test(href) ? [anchor] : contents;
}

function rewrite(element: Element, inLine: boolean): (Node | string)[] {
  const name = element.localName;
  const tex = element.matches('.katex, math') && element.querySelector(TEX)?.textContent;
  if (tex) return [make(!inLine && isBlock(element) ? 'div' : 'span', [tex], { 'data-tex': '' })];
  if (name === 'pre') return [inLine ? make('code', [visibleText(element)]) : codeBlock(element)];
  if (element.matches(TABLES) && !inLine) return table(element);
  if (name === 'a') return isBlock(element) && !inLine ? [make('div', link(element))] : link(element);
  if (name === 'img') {
    const [src, alt] = [attributeOf(element, 'src') ?? '', element.getAttribute('alt')];
    return src.startsWith('data:') ? [alt ?? ''] : [make('img', [], { src, alt })];
  }
  if (element instanceof HTMLInputElement && element.type === 'checkbox')
    return [make('input', [], { type: 'checkbox', checked: element.checked ? '' : null })];

  const contents = contentsOf(element, inLine);
  const tag = KEPT.test(name) ? name : isBlock(element) ? 'div' : 'span';
  if ((inLine && BLOCKS.test(tag)) || /^t[dh]$/.test(name)) return [' ', ...contents, ' '];
  return [make(tag, contents, { start: element.getAttribute('start') })];
}

/** What the element draws, as the plain HTML that Markdown can express. */
export function proseHtml(element: Element): string {
  // Alone, an item has no list to be in.
  return make('div', element.localName === 'li' ? contentsOf(element, false) : rewrite(element, false))
    .innerHTML;
}

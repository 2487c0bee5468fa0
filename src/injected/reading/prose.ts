// What an element draws, as the plain HTML that Markdown can express.
import { formulaSource, isFormula } from '../dom/formulas.js';
import { keptApart, type Run } from '../dom/seams.js';
import { isRuby, visibleText } from '../dom/text.js';
import { textNodesUnder } from '../dom/tree.js';
import { codeBesideNumbers, codeText, isCodeBlock, languageOf, withoutCodeBars } from './code.js';
import { joinEmphasis, struck, tagsOfStyle, wrapped } from './emphasis.js';
import { attributeOf, inertDocument, make, shownChildren } from './html.js';
import { linesIn, TABLES } from './table.js';

const KEPT = /^(p|h[1-6]|ul|ol|li|blockquote|hr|br|a|img|em|i|strong|b|del|s|code|sup|sub)$/;
const BLOCKS = /^(p|h[1-6]|ul|ol|li|blockquote|hr|div)$/;

/** The element of the page that each copied text was in. */
const holders = new WeakMap<Node, Element>();

function textIn(holder: Element, text: string): Text {
  const copy = inertDocument().createTextNode(text);
  holders.set(copy, holder);
  return copy;
}

/** `inLine`: inside a link or a table's cell, where Markdown has no blocks. */
function contentsOf(element: Element, inLine: boolean): Node[] {
  const keepsLines = /^(pre|break-spaces)/.test(getComputedStyle(element).whiteSpace);
  const children = withoutCodeBars(shownChildren(element));
  return children.flatMap((child): Node[] => {
    if (child instanceof Element) return isRuby(child) ? [] : styled(child, rewrite(child, inLine));
    if (
      !keepsLines ||
      (!child.data.trim() && children.some((each) => each instanceof Element && isBlock(each)))
    )
      return [textIn(element, child.data)];
    return child.data
      .split('\n')
      .flatMap((line, index) => [...(index > 0 ? [make('br', [])] : []), textIn(element, line)]);
  });
}

const styled = (element: Element, nodes: Node[]) =>
  struck(
    element,
    tagsOfStyle(element).reduce((inner, tag) => wrapped(tag, inner), nodes),
  );

function isBlock(element: Element): boolean {
  const { display, position } = getComputedStyle(element);
  // A badge's number is often placed absolutely, or as a flex item, which makes a block of it in name only.
  const isInBadge = /^inline-/.test(getComputedStyle(element.parentElement ?? element).display);
  return !/^(inline|contents|ruby|math|table-cell)/.test(display) && position !== 'absolute' && !isInBadge;
}

function codeBlock(block: Element): Element {
  const language = languageOf(block);
  return make('pre', [make('code', [codeText(block)], { class: language ? `language-${language}` : null })]);
}

/** Markdown has no spans, and its first row is always a header. */
function table(element: Element): Node[] {
  const lines = linesIn(element) ?? [];
  const width = lines.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
  const rows = lines.map(({ row, cells }, index) => {
    const tag =
      index === 0 && cells.some((cell) => cell?.matches('thead *, th, [role=columnheader]')) ? 'th' : 'td';
    return make(
      'tr',
      Array.from({ length: width }, (_, column) =>
        make(tag, cells[column] ? struck(row, struck(cells[column], contentsOf(cells[column], true))) : []),
      ),
    );
  });
  const caption = shownChildren(element).find((child) => child instanceof HTMLTableCaptionElement);
  return [...(caption ? [make('p', contentsOf(caption, false))] : []), make('table', rows)];
}

function link(element: Element): Node[] {
  const [href, contents] = [attributeOf(element, 'href'), contentsOf(element, true)];
  const anchor = make('a', contents, { href });
  if (!anchor.textContent.trim() && !anchor.querySelector('img'))
    return [textIn(element, anchor.textContent)];
  return href && !/^\s*(javascript|data|vbscript):/i.test(href) ? [anchor] : contents;
}

function rewrite(element: Element, inLine: boolean): Node[] {
  const name = element.localName;
  const tex = isFormula(element) && formulaSource(element);
  if (tex)
    return [
      make(!inLine && isBlock(element) ? 'div' : 'span', [tex], {
        'data-tex': tex.replace(/\s*\n\s*/g, inLine ? ' ' : '\n'),
      }),
    ];
  if (isCodeBlock(element)) return [inLine ? make('code', [visibleText(element)]) : codeBlock(element)];
  if (element.matches(TABLES) && !inLine) {
    const code = codeBesideNumbers(element);
    return code ? [codeBlock(code)] : table(element);
  }
  if (name === 'a') return isBlock(element) && !inLine ? [make('div', link(element))] : link(element);
  if (name === 'img') {
    const [src, alt] = [attributeOf(element, 'src') ?? '', element.getAttribute('alt')];
    return src.startsWith('data:') ? [textIn(element, alt ?? '')] : [make('img', [], { src, alt })];
  }
  if (element instanceof HTMLInputElement && element.type === 'checkbox')
    return [make('input', [], { type: 'checkbox', checked: element.checked ? '' : null })];

  const contents = contentsOf(element, inLine);
  const level = element.role === 'heading' && /^[1-6]$/.exec(element.ariaLevel ?? '2')?.[0];
  const tag = level ? `h${level}` : KEPT.test(name) ? name : isBlock(element) ? 'div' : 'span';
  if ((inLine && BLOCKS.test(tag)) || /^t[dh]$/.test(name))
    return [textIn(element, ' '), ...contents, textIn(element, ' ')];
  return [make(tag, contents, { start: element.getAttribute('start') })];
}

/** Where no tag stands between two numbers that are drawn apart, a space does. */
function keepNumbersApart(root: Element): void {
  let last: (Run & { tag?: Element | null }) | undefined;
  for (const node of textNodesUnder(root)) {
    const holder = holders.get(node);
    if (!node.data) continue;
    const run = holder && {
      holder,
      text: node.data,
      tag: node.parentElement?.closest(':not(span, b, strong, i, em)'),
    };
    if (last && run && last.tag === run.tag) node.data = keptApart(last, run);
    last = run && { ...run, text: node.data };
  }
}

export function proseHtml(element: Element): string {
  // Alone, an item has no list to be in.
  const nodes = element.localName === 'li' ? contentsOf(element, false) : rewrite(element, false);
  const root = make('div', struck(element, nodes));
  keepNumbersApart(root);
  joinEmphasis(root);
  return root.innerHTML;
}

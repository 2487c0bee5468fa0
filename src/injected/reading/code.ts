// A code block without its trimmings: line numbers, a language label, a copy button.
import { isClickable } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { descendants, lineage } from '../dom/tree.js';
import { shownChildren } from './html.js';

const LANGUAGE_CLASS = /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-)?|sourceCode (?!source))([\w+#-]+)/;
const NO_LANGUAGE = /^(default|none|undefined)$/;
const LANGUAGE_NAME = /^[a-z][\w+#-]{0,19}$/i;

export function isCodeBlock(element: Element): boolean {
  if (element.localName !== 'code') return element.localName === 'pre';
  const { display, whiteSpace } = getComputedStyle(element);
  return display === 'block' && whiteSpace.startsWith('pre');
}

function codeIn(block: Element): Element {
  const [only, ...others] = block.querySelectorAll('code');
  return only && others.length === 0 ? only : block;
}

const isFigures = (element: Element) => /^\s*\d[\d\s]*$/.test(element.textContent);

/** Line numbers are kept out of a selection, so that the code can be copied. */
function isGutter(element: Element): boolean {
  if (!isFigures(element)) return false;
  const isUnselectable = (each: Element | null) => each && getComputedStyle(each).userSelect === 'none';
  return (
    element.matches('[class*=lineno], [class*=line-number], [class*=linenumber], .gutter') ||
    Boolean(isUnselectable(element) && !isUnselectable(element.parentElement))
  );
}

/** Every space and blank line counts, whether lines are text or elements. */
export function codeText(block: Element): string {
  let text = '';
  const endLine = () => {
    if (text !== '' && !text.endsWith('\n')) text += '\n';
  };
  const add = (element: Element) => {
    const dropsSpace = /flex|grid|^table(?!-cell)/.test(getComputedStyle(element).display);
    for (const child of shownChildren(element)) {
      if (child instanceof Text) text += dropsSpace && !child.data.trim() ? '' : child.data;
      else if (child.localName === 'br') text += '\n';
      else if (!child.matches('button, [role=button]') && !isGutter(child)) {
        const isLine =
          !/^(inline|contents|table-cell)/.test(getComputedStyle(child).display) &&
          getComputedStyle(element).display !== 'flex';
        if (isLine) endLine();
        const start = text.length;
        add(child);
        if (isLine && text.length === start && child.clientHeight > 0 && !child.closest('td')) text += '\n';
        else if (isLine) endLine();
      }
    }
  };
  add(codeIn(block));
  return text.replaceAll('\u00a0', ' ').replace(/^\n+/, '').trimEnd();
}

/** The code of a table that has line numbers in one cell and code in the other. */
export function codeBesideNumbers(table: Element): Element | undefined {
  const [numbers, code, other] = table.querySelectorAll('td');
  const isNumbered = numbers?.querySelector('pre') && isFigures(numbers) && !other;
  return (isNumbered && code?.querySelector('pre')) || undefined;
}

function statedLanguage(block: Element): string | undefined {
  const names = [...lineage(codeIn(block))]
    .slice(0, block.closest('td') ? 9 : 4)
    .filter((each) => !each.matches('html, body'))
    .map(
      (each) =>
        LANGUAGE_CLASS.exec(each.getAttribute('class') ?? '')?.[1] ??
        each.getAttribute('data-language') ??
        each.getAttribute('data-lang'),
    );
  return names.find((name) => name && LANGUAGE_NAME.test(name) && !NO_LANGUAGE.test(name)) ?? undefined;
}

/** What a bar beside code says, apart from its buttons. Undefined for prose. */
function barOf(element: Element): { label: string; hasButton: boolean } | undefined {
  if (!element.matches('div, span, button, header, small') || element.textContent.length > 200)
    return undefined;
  if (element.querySelector('pre, img, a[href]')) return undefined;
  const buttons = [element, ...descendants(element)].filter(isClickable);
  const label = buttons.reduce((text, button) => text.replace(visibleText(button), ''), visibleText(element));
  return { label: label.trim(), hasButton: buttons.length > 0 };
}

/** The labels that were taken out of the text, by their code block. */
const labels = new WeakMap<Element, string>();

export function languageOf(block: Element): string | undefined {
  const code = codeIn(block);
  const inside =
    code === block ? [] : [...block.querySelectorAll('div')].filter((each) => !each.contains(code));
  const label = labels.get(block) ?? (inside[0] && !code.contains(inside[0]) ? barOf(inside[0])?.label : '');
  return statedLanguage(block) ?? (label && LANGUAGE_NAME.test(label) ? label.toLowerCase() : undefined);
}

/** The code block that the node is, or only wraps. */
function blockIn(node: Node): Element | undefined {
  if (!(node instanceof Element)) return undefined;
  if (isCodeBlock(node)) return node;
  const block = node.localName === 'div' ? node.querySelector('pre') : null;
  return block?.textContent.trim() === node.textContent.trim() ? block : undefined;
}

/** Takes out the bars around each code block. Other words stay, such as a file's name or "Example". */
export function withoutCodeBars(nodes: (Text | Element)[]): (Text | Element)[] {
  const filled = nodes.filter((node) => node instanceof Element || node.data.trim());
  const bars = new Set<Node>();
  for (const [index, node] of filled.entries()) {
    const block = filled.length > 1 && blockIn(node);
    if (!block) continue;
    const stated = statedLanguage(block)?.toLowerCase();
    const isBar = (each: Node, mayName: boolean) => {
      const bar = each instanceof Element && barOf(each);
      if (!bar || bar.label === '') return Boolean(bar);
      const { label, hasButton } = bar;
      const isNamed = label.toLowerCase() === stated || /lang/i.test(each.className);
      const isLikely =
        mayName && (hasButton || (!stated && filled.length === 2 && label === label.toLowerCase()));
      if (!LANGUAGE_NAME.test(label) || !(isNamed || isLikely)) return false;
      labels.set(block, label);
      return true;
    };
    for (const step of [-1, 1]) {
      for (let at = index + step; filled[at] && isBar(filled[at] as Node, step < 0); at += step)
        bars.add(filled[at] as Node);
    }
  }
  return bars.size > 0 ? nodes.filter((node) => !bars.has(node)) : nodes;
}

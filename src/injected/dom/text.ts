import { draftTest } from '../visibility/drafts.js';
import { isBlurred, showsText } from '../visibility/legibility.js';
import { overlayTest } from '../visibility/overlay.js';
import { hidesContent, isVisible } from '../visibility/visibility.js';
import { childrenOf } from './tree.js';

const NO_TEXT =
  'script, style, noscript, template, iframe, canvas, video, audio, object, select, title, desc';
const LINE_BREAK = '\u0000';
const KEPT_SPACE = '\u0001';

export function isTextless(element: Element): boolean {
  return element.matches(NO_TEXT);
}

/** What an input shows as the page's own words. What a user typed is not: it may never have been sent. */
function inputText(field: HTMLInputElement | HTMLTextAreaElement): string {
  if (/^(button|submit|reset)$/.test(field.type)) return field.value;
  const isFixed = field.readOnly || field.disabled;
  return isFixed && !/^(password|checkbox|radio|file|range|color|image)$/.test(field.type) ? field.value : '';
}

function ownText(node: Text, style: CSSStyleDeclaration): string {
  if (/^(pre|pre-wrap|break-spaces)$/.test(style.whiteSpace)) return node.data.replaceAll(' ', KEPT_SPACE);
  return node.data.replace(style.whiteSpace === 'pre-line' ? /[ \t\r\f]+/g : /[ \t\r\n\f]+/g, ' ');
}

type Obscures = (element: Element) => boolean;

function collect(element: Element, parts: string[], isObscured?: Obscures): void {
  if (element.localName === 'br') {
    parts.push('\n');
    return;
  }
  const style = getComputedStyle(element);
  if (isTextless(element) || hidesContent(element, style)) return;
  if (isObscured && isBlurred(style)) return;

  const isInline = /^(inline|contents|ruby)/.test(style.display) && element.localName !== 'text';
  const isBoxed = element.matches('button, input, textarea') || style.display === 'table-cell';
  const edge = isBoxed ? ' ' : isInline ? '' : LINE_BREAK;
  parts.push(edge);
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (showsText(element, style)) parts.push(inputText(element));
  } else {
    let readable: boolean | undefined;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) collect(child, parts, isObscured);
      if (!(child instanceof Text)) continue;
      readable ??= showsText(element, style) && !isObscured?.(element);
      parts.push(readable ? ownText(child, style) : '');
    }
  }
  parts.push(edge);
}

/** The text that a person can read, a line per block, in the case that the page's source has. */
export function visibleText(element: Element): string {
  return textOf(element);
}

function textOf(element: Element, isObscured?: Obscures): string {
  const parts: string[] = [];
  collect(element, parts, isObscured);
  return parts
    .join('')
    .split(LINE_BREAK)
    .map((block) =>
      block
        .replace(/[ \u00a0]+/g, ' ')
        .replace(/ ?\n ?/g, '\n')
        .replace(/^ | $|\n$/g, ''),
    )
    .filter((block) => block !== '')
    .join('\n')
    .replaceAll(KEPT_SPACE, ' ')
    .trim();
}

/**
 * `inSight` leaves out what proves nothing by being there: what is blurred, behind a splash screen, or in an
 * editor that has been typed in. That is not gone either, so it is kept otherwise.
 */
export function pageText({ inSight = false } = {}): string {
  const root = document.body ?? document.documentElement;
  if (!root) return '';
  if (!inSight) return textOf(root);
  const [isCovered, isDraft] = [overlayTest(), draftTest()];
  return textOf(root, (element) => isDraft(element) || isCovered(element));
}

/** The title, and the visible headings of the highest level that the page has. */
export function mainHeadings(): string[] {
  const levels = ['h1', 'h2'].map((tag) => [...document.querySelectorAll(tag)].filter(isVisible));
  const top = levels.find(({ length }) => length > 0) ?? [];
  // Many headings of one level are a list's items.
  return [document.title, ...(top.length <= 2 ? top.map(visibleText) : [])];
}

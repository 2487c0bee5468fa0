import { withoutInvisible } from '../../core/text.js';
import { isBlurred, isClear, overlayTest, showsText } from '../visibility/legibility.js';
import { drawsGrid, hidesContent, isVisible } from '../visibility/visibility.js';
import { editorAround, hasEditContext } from '../widgets/editors.js';
import { formulaText, isFormula } from './formulas.js';
import { keptApart, type Run } from './seams.js';
import { childrenOf, closest, parentOf, selectAll } from './tree.js';

const NO_TEXT =
  'script, style, noscript, template, iframe, canvas, video, audio, object, select, title, desc';
const LINE_BREAK = '\u0000';
const KEPT_SPACE = '\u0001';

const unspaced = (text: string) => text.replace(/\s+/g, '');

export function isTextless(element: Element): boolean {
  return element.matches(NO_TEXT);
}

export const isRuby = ({ localName }: Element) => localName === 'rt' || localName === 'rtc';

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

interface Reading {
  parts: string[];
  /** The last text in the line so far. */
  last?: Run;
  /** Ruby says how to pronounce the text under it, and would split its words. */
  ruby: Element[];
  isObscured?: Obscures;
  /** How many more characters are wanted, not counting spaces. */
  room: number;
}

function addText(text: string, holder: Element, reading: Reading): void {
  if (text === '') return;
  const run = { text, holder };
  if (reading.last) run.text = keptApart(reading.last, run);
  reading.parts.push(run.text);
  reading.last = run;
  if (reading.room < Infinity)
    reading.room -= unspaced(withoutInvisible(text).replaceAll(KEPT_SPACE, '')).length;
}

function addBreak(edge: string, reading: Reading): void {
  if (edge === '') return;
  reading.parts.push(edge);
  reading.last = undefined;
}

function collect(element: Element, reading: Reading): void {
  const { isObscured } = reading;
  const name = element.localName;
  if (name === 'br') {
    addBreak('\n', reading);
    return;
  }
  const style = getComputedStyle(element);
  if ((isTextless(element) && !drawsGrid(element)) || hidesContent(element, style)) return;
  if (isObscured && isBlurred(style)) return;

  const { display } = style;
  const isInline = /^(inline|contents|ruby|math)/.test(display) && name !== 'text';
  const isBoxed = name === 'button' || name === 'input' || name === 'textarea' || display === 'table-cell';
  const edge = isBoxed ? ' ' : isInline ? '' : LINE_BREAK;
  const isReadable = () => showsText(element, style) && !isObscured?.(element);
  const formula = isFormula(element) && formulaText(element);
  addBreak(edge, reading);
  if (formula) {
    if (isReadable()) addText(formula, element, reading);
  } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (showsText(element, style)) addText(inputText(element), element, reading);
  } else {
    let readable: boolean | undefined;
    for (const child of childrenOf(element)) {
      if (reading.room <= 0) break;
      if (child instanceof Text) {
        readable ??= isReadable();
        if (readable) addText(ownText(child, style), element, reading);
      } else if (child instanceof Element) {
        if (isRuby(child)) reading.ruby.push(child);
        else collect(child, reading);
      }
    }
  }
  addBreak(edge, reading);
}

/** The text that a person can read, a line per block, in the case that the page's source has. */
export function visibleText(element: Element): string {
  return textOf(element);
}

function textOf(
  element: Element,
  {
    isObscured,
    withRuby,
    enough = Infinity,
  }: { isObscured?: Obscures; withRuby?: boolean; enough?: number } = {},
): string {
  const reading: Reading = { parts: [], ruby: [], isObscured, room: enough };
  collect(element, reading);
  for (const note of withRuby ? reading.ruby : []) {
    addBreak(LINE_BREAK, reading);
    collect(note, reading);
  }
  return reading.parts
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
 * editor that has been typed in. That is not gone either, so it is kept otherwise. The text may end
 * once it has `enough` characters.
 */
export function pageText({ inSight, enough }: { inSight?: boolean; enough?: number } = {}): string {
  const root = document.body ?? document.documentElement;
  if (!root) return '';
  if (!inSight) return textOf(root, { withRuby: true, enough });
  const [isCovered, isDraft] = [overlayTest(), draftTest()];
  return textOf(root, { withRuby: true, isObscured: (element) => isDraft(element) || isCovered(element) });
}

/** The title, and the visible headings of the highest level that the page has. */
export function mainHeadings(): string[] {
  const levels = ['h1', 'h2'].map((tag) => [...document.querySelectorAll(tag)].filter(isVisible));
  const top = levels.find(({ length }) => length > 0) ?? [];
  // Many headings of one level are a list's items.
  return [document.title, ...(top.length <= 2 ? top.map(visibleText) : [])];
}

// An editor draws what is typed into it as ordinary text, though it may never have been sent.

/** Less than this is in many a text by chance. */
const SHORTEST_TRACED = 4;

/** What has been typed or pasted, by the element that took it. */
const typed = new Map<Element, string>();

export function watchDrafts(): void {
  const onEdit = (event: InputEvent | ClipboardEvent | DragEvent) => {
    const [target] = event.composedPath();
    if (!(target instanceof Element) || target instanceof HTMLInputElement) return;
    const text = 'clipboardData' in event ? event.clipboardData?.getData('text') : (event as InputEvent).data;
    typed.set(target, (typed.get(target) ?? '') + unspaced(text ?? ''));
  };
  for (const type of ['beforeinput', 'paste', 'drop'] as const) window.addEventListener(type, onEdit, true);
}

/** The box that draws what this element is given, for as long as it can be edited. */
function editorOf(element: Element): Element | undefined {
  const isEditable = (each: Element | null) => each instanceof HTMLElement && each.isContentEditable;
  if (hasEditContext(element)) return editorAround(element);
  if (isEditable(element)) return closest(element, (each) => !isEditable(parentOf(each)));
  // A terminal takes keys through a hidden field too, but draws what it is sent.
  if (!element.matches('textarea:read-write:not([aria-multiline=false])')) return undefined;
  const liesOverItsCopy = isClear(getComputedStyle(element).webkitTextFillColor);
  return editorAround(element) ?? ((liesOverItsCopy && parentOf(element)) || undefined);
}

/** Returns a test for whether an element is in an editor that has been typed in. */
function draftTest(): (element: Element) => boolean {
  if (typed.size === 0) return () => false;
  const texts = [...typed.values()].filter(({ length }) => length >= SHORTEST_TRACED);
  // The page may have built the editor again, around the same text.
  const rebuilt = selectAll(document, '[contenteditable], textarea, [role=textbox]')
    .flatMap((field) => editorOf(field) ?? [])
    .filter(({ textContent }) => texts.some((text) => unspaced(textContent).includes(text)));
  const drafts = new Set([...[...typed.keys()].flatMap((field) => editorOf(field) ?? []), ...rebuilt]);
  return (element) => closest(element, (each) => drafts.has(each)) !== undefined;
}

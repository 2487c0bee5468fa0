// Lists the items of a page in one cheap walk.
import { collapseSpaces } from '../../core/text.js';
import { CONTROLS, isClickable, nativeLabelsOf } from '../dom/controls.js';
import { shapesUnder } from '../dom/shapes.js';
import { childrenOf, lineage, parentOf } from '../dom/tree.js';
import { showsText } from '../visibility/legibility.js';
import { isVisible } from '../visibility/visibility.js';

export interface Item {
  element: Element;
  /** A block's own text nodes, and the pictures in a table's row. A control has none. */
  nodes?: (Text | HTMLImageElement)[];
  /** Roughly what it says, hidden parts included. */
  text: string;
  row?: Element;
  /** In the site's navigation, header or footer. */
  isChrome: boolean;
}

type Place = Pick<Item, 'row' | 'isChrome'> & { block: { element: Element; item?: Item } };

const ROW = 'tr, li, article, [role=row], [role=listitem]';
const INLINE =
  /^(a|abbr|b|bdi|cite|code|em|font|i|kbd|mark|q|s|slot|small|span|strong|sub|sup|td|th|time|u)$/;
const SKIPPED = /^(script|style|noscript|template|head|option|datalist|iframe)$/;
const CHROME = /^(nav|header|footer|aside)$/;
const NAMING_ATTRIBUTES = ['aria-label', 'placeholder', 'title', 'alt', 'name'];
const LONGEST_ROW = 400;
/** Past this many elements, asking each for its style would take longer than all the rest. */
const MOST_STYLED = 6000;

const wordsOf = (node: Text | HTMLImageElement) => (node instanceof Text ? node.data : ` ${node.alt} `);

function roughName(element: Element): string {
  const { type, value } = element as HTMLInputElement;
  const own = element.localName === 'input' && /^(submit|button)$/.test(type) ? value : element.textContent;
  const label = element.localName === 'button' ? '' : (nativeLabelsOf(element)[0]?.textContent ?? '');
  const attributes = NAMING_ATTRIBUTES.map((name) => element.getAttribute(name) ?? '');
  const picture = own.trim() === '' ? (element.querySelector('[alt]')?.getAttribute('alt') ?? '') : '';
  return [own.slice(0, 300), label, picture, ...attributes].join(' ').trim();
}

/** Controls and blocks of text, in the order of the page. */
export function survey(root: Element): Item[] {
  const items: Item[] = [];
  const labelled = new Set<Element>();
  const asksStyles = document.getElementsByTagName('*').length <= MOST_STYLED;

  function addText(node: Text | HTMLImageElement, { block, ...place }: Place): void {
    if (!block.item) {
      if (wordsOf(node).trim() === '') return;
      block.item = { element: block.element, nodes: [], text: '', ...place };
      items.push(block.item);
    }
    block.item.nodes?.push(node);
    if (block.item.text.length < 2000) block.item.text += ` ${wordsOf(node)}`;
  }

  function visit(element: Element, outer: Place): void {
    const tag = element.localName;
    if (SKIPPED.test(tag)) return;
    // A styled checkbox is often not drawn itself, and `display: contents` draws only its children.
    if (tag !== 'input' && !element.checkVisibility() && getComputedStyle(element).display !== 'contents')
      return;
    // Chromium calls the hidden parts of a drawing visible.
    if (element instanceof SVGElement && getComputedStyle(element).display === 'none') return;
    const hasRole = element.hasAttribute('role');
    const place = { ...outer };
    if (CHROME.test(tag) || (hasRole && element.role === 'navigation')) place.isChrome = true;
    const isRow = (tag === 'tr' || tag === 'li' || tag === 'article' || hasRole) && element.matches(ROW);
    if (isRow && element.textContent.replace(/\s+/g, ' ').length <= LONGEST_ROW) place.row = element;
    if (!INLINE.test(tag) && (isRow || !place.row)) place.block = { element };

    const { block: _block, ...where } = place;
    const addControl = () => items.push({ element, text: roughName(element), ...where });
    const mayBeControl = element.hasAttributes() || !/^(div|span|td|tr|li|p)$/.test(tag);
    if (tag === 'canvas' || (mayBeControl && element.matches(CONTROLS))) {
      addControl();
      // The options of a list box are controls of their own.
      if (!hasRole || !element.querySelector(CONTROLS)) return;
    } else if (asksStyles && tag === 'text' && shapesUnder(element).some(isClickable)) {
      // A label in a drawing stands for the shape that it is written on.
      for (const shape of shapesUnder(element)) labelled.add(shape);
      addControl();
      return;
    } else if (asksStyles && tag !== 'label' && isClickable(element) && isOneThing(element)) {
      addControl();
      return;
    }
    // Tables draw yes and no as pictures.
    if (element instanceof HTMLImageElement && place.row?.localName === 'tr') addText(element, place);
    const namesControl = tag === 'label' && (element as HTMLLabelElement).control !== null;
    // A label is listed with its control.
    if (namesControl) place.block = { element, item: { element, text: '', ...where } };
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child, place);
      else if (child instanceof Text) addText(child, place);
    }
  }

  visit(root, { block: { element: root }, isChrome: false });
  return items.filter(({ element }) => !labelled.has(element));
}

/** A container that listens for the clicks on all that it holds is not itself a control. */
function isOneThing(element: Element): boolean {
  if (element.textContent.trim().length > 200 || element.querySelector(CONTROLS)) return false;
  if (element.shadowRoot?.querySelector(CONTROLS)) return false;
  const inner = [...element.querySelectorAll('*')];
  return inner.length <= 20 && !inner.some(isClickable) && element.querySelectorAll(ROW).length < 2;
}

/** The smallest element that shows all of an item. */
export function bodyOf({ element, nodes = [] }: Item): Element {
  const parents = new Set(nodes.filter((node) => wordsOf(node).trim() !== '').map(parentOf));
  return (parents.size === 1 && [...parents][0]) || element;
}

/** What a person can read of a block. */
export function blockText({ nodes = [] }: Item): string {
  let last: Element | null = null;
  const parts = nodes.map((node) => {
    const parent = parentOf(node);
    if (!parent || !isVisible(parent) || !showsText(parent, getComputedStyle(parent))) return ' ';
    const isApart = [parent, last].some(
      (each) => each && !getComputedStyle(each).display.startsWith('inline'),
    );
    const gap = isApart && parent !== last ? ' ' : '';
    last = parent;
    return gap + wordsOf(node);
  });
  return collapseSpaces(parts.join(''));
}

/** On a page too large to ask every element, a block may turn out to be a custom control. */
export function controlBehind({ nodes = [], element }: Item): Element | undefined {
  const parent = nodes[0] ? parentOf(nodes[0]) : null;
  const text = element.textContent.trim();
  return [...lineage(parent)]
    .slice(0, 3)
    .find((each) => each.textContent.trim() === text && isClickable(each));
}

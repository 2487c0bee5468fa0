// One cheap walk over the page. Whatever is costly is left for the few items that make the cut.
import { CONTROLS, isClickable } from '../dom/controls.js';
import { childrenOf } from '../dom/tree.js';

export interface Item {
  element: Element;
  /** A block's own text nodes. A control has none. */
  nodes?: Text[];
  /** Roughly what it says, hidden parts included. */
  text: string;
  row?: Element;
  /** In the site's navigation, header or footer. */
  isChrome: boolean;
  inModal: boolean;
}

type Place = Pick<Item, 'row' | 'isChrome' | 'inModal'> & { block: { element: Element; item?: Item } };

const ROW = 'tr, li, article, [role=row], [role=listitem]';
const INLINE =
  /^(a|abbr|b|bdi|cite|code|em|font|i|kbd|mark|q|s|slot|small|span|strong|sub|sup|td|th|time|u)$/;
const SKIPPED = /^(script|style|noscript|template|head|option|datalist|iframe)$/;
const CHROME = /^(nav|header|footer|aside)$/;
const NAMING_ATTRIBUTES = ['aria-label', 'placeholder', 'title', 'alt', 'name'];
const LONGEST_ROW = 400;
/** Past this many elements, asking each for its style would take longer than all the rest. */
const MOST_STYLED = 6000;

function roughName(element: Element): string {
  const { labels, type, value } = element as HTMLInputElement;
  const own = element.localName === 'input' && /^(submit|button)$/.test(type) ? value : element.textContent;
  const label = element.localName === 'button' ? '' : (labels?.[0]?.textContent ?? '');
  const attributes = NAMING_ATTRIBUTES.map((name) => element.getAttribute(name) ?? '');
  const picture = own.trim() === '' ? (element.querySelector('[alt]')?.getAttribute('alt') ?? '') : '';
  return [own.slice(0, 300), label, picture, ...attributes].join(' ').trim();
}

/** Controls and blocks of text, in the order of the page. */
export function survey(root: Element): Item[] {
  const items: Item[] = [];
  const asksStyles = document.getElementsByTagName('*').length <= MOST_STYLED;

  function addText(node: Text, { block, ...place }: Place): void {
    if (!block.item) {
      if (node.data.trim() === '') return;
      block.item = { element: block.element, nodes: [], text: '', ...place };
      items.push(block.item);
    }
    block.item.nodes?.push(node);
    if (block.item.text.length < 2000) block.item.text += ` ${node.data}`;
  }

  function browser(element: Element, outer: Place): void {
    const tag = element.localName;
    if (SKIPPED.test(tag)) return;
    // A styled checkbox is often not drawn itself, and `display: contents` draws only its children.
    if (tag !== 'input' && !element.checkVisibility() && getComputedStyle(element).display !== 'contents')
      return;
    const hasRole = element.hasAttribute('role');
    const place = { ...outer };
    if (CHROME.test(tag) || (hasRole && element.role === 'navigation')) place.isChrome = true;
    if (tag === 'dialog' || hasRole) place.inModal ||= element.matches('dialog:modal, [aria-modal=true]');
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
    } else if (asksStyles && tag !== 'label' && isClickable(element) && isOneThing(element)) {
      addControl();
      return;
    }
    const namesControl = tag === 'label' && (element as HTMLLabelElement).control !== null;
    // A label is told with its control.
    if (namesControl) place.block = { element, item: { element, text: '', ...where } };
    for (const child of childrenOf(element)) {
      if (child instanceof Element) browser(child, place);
      else if (child instanceof Text) addText(child, place);
    }
  }

  browser(root, { block: { element: root }, isChrome: false, inModal: false });
  return items;
}

/** A container that listens for the clicks on all that it holds is not itself a control. */
function isOneThing(element: Element): boolean {
  if (element.textContent.trim().length > 200 || element.querySelector(CONTROLS)) return false;
  if (element.shadowRoot?.querySelector(CONTROLS)) return false;
  const inner = [...element.querySelectorAll('*')];
  return inner.length <= 20 && !inner.some(isClickable) && element.querySelectorAll(ROW).length < 2;
}

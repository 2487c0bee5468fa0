// Lists the items of a page in one cheap walk, and describes for a model the few that are kept.
import { clip, collapseSpaces } from '../../core/text.js';
import { contentOf, isPassword, optionsOf, standInFor, toggleState } from '../dom/control-state.js';
import { CANDIDATES, CONTROLS, isClickable, namesOf, roleOf, TOGGLES } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { childrenOf, encloses, lineage, parentOf } from '../dom/tree.js';
import { showsText } from '../visibility/legibility.js';
import { isVisible } from '../visibility/visibility.js';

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

  function visit(element: Element, outer: Place): void {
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
    // A label is listed with its control.
    if (namesControl) place.block = { element, item: { element, text: '', ...where } };
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child, place);
      else if (child instanceof Text) addText(child, place);
    }
  }

  visit(root, { block: { element: root }, isChrome: false, inModal: false });
  return items;
}

/** A container that listens for the clicks on all that it holds is not itself a control. */
function isOneThing(element: Element): boolean {
  if (element.textContent.trim().length > 200 || element.querySelector(CONTROLS)) return false;
  if (element.shadowRoot?.querySelector(CONTROLS)) return false;
  const inner = [...element.querySelectorAll('*')];
  return inner.length <= 20 && !inner.some(isClickable) && element.querySelectorAll(ROW).length < 2;
}

export interface ControlFacts {
  /** What can be done with it. */
  use: 'fill' | 'select' | 'toggle' | 'click';
  role: string;
  name: string;
  /** Its value, options or state, in words. */
  state: string;
  /** The text of the row or card that tells it from controls of the same name. */
  context?: string;
  /** Whether it is one of a list's items or a calendar's days, among which a task may have to choose. */
  inList: boolean;
}

const MOST_OPTIONS = 12;
const quote = (text: string, length: number) => JSON.stringify(clip(text, length));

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
    return gap + node.data;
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

function useOf(element: Element): ControlFacts['use'] {
  if (element.matches(TOGGLES)) return 'toggle';
  if (element.matches(CANDIDATES.fill)) return 'fill';
  return element.matches(CANDIDATES.select) ? 'select' : 'click';
}

function stateOf(element: Element, use: ControlFacts['use'], about: string): string[] {
  const flags = [
    element.matches(':disabled, [aria-disabled=true]') && 'disabled',
    element.matches('[aria-expanded=true]') && 'open',
    element.matches('[aria-selected=true], [aria-current]:not([aria-current=false])') && 'current',
    element.matches(':user-invalid, [aria-invalid=true]') && 'invalid',
  ].filter((flag) => flag !== false);
  if (use === 'click') return flags;
  if (use === 'toggle') return [toggleState(element) === true ? 'on' : 'off', ...flags];

  const value = collapseSpaces(contentOf(element));
  const holds = value === '' ? 'empty' : isPassword(element) ? 'filled' : `= ${quote(value, 60)}`;
  const labels = (optionsOf(element) ?? []).map(({ label }) => label).filter(Boolean);
  const isMentioned = (label: string) =>
    about.toLowerCase().includes(label.toLowerCase().split(' ')[0] ?? '');
  const shown =
    labels.length <= MOST_OPTIONS ? labels : [...new Set([...labels.filter(isMentioned), ...labels])];
  const options = shown.slice(0, MOST_OPTIONS).map((label) => quote(label, 40));
  const more = labels.length > MOST_OPTIONS ? ', …' : '';
  return [holds, ...flags, ...(options.length > 0 ? [`options: ${options.join(', ')}${more}`] : [])];
}

/** For a control with no name: what its makers call it. */
function hintOf(element: Element): string {
  const hints = [element, ...element.querySelectorAll('img, svg, i, use')].flatMap((each) => [
    each.getAttribute('name'),
    each.id,
    each.getAttribute('class'),
    /[\w-]+(?=\.\w+$)/.exec(each.getAttribute('src') ?? '')?.[0],
  ]);
  const hint = hints.find(Boolean);
  return hint ? `unnamed ${quote(hint, 30)}` : 'unnamed';
}

/** The largest box around a control that holds none of its look-alikes. */
function cardOf(element: Element, twins: Element[]): Element | undefined {
  const neighbours = [twins[twins.indexOf(element) - 1], twins[twins.indexOf(element) + 1]];
  return [...lineage(element)].findLast((box) => !neighbours.some((twin) => twin && encloses(box, twin)));
}

/** Undefined for a control that cannot be seen. `twins` are those that read the same, itself included. */
export function controlFacts(item: Item, twins: Element[], about: string): ControlFacts | undefined {
  const { element, row, isChrome } = item;
  if (!isVisible(element) && !standInFor(element)) return undefined;
  const use = useOf(element);
  const name = collapseSpaces(namesOf(element)[0] ?? '');
  const type = element.getAttribute('type') ?? '';
  const isTyped = element.localName === 'input' && /^(date|time|password|number|file|email)$/.test(type);
  const role = isTyped ? `${type} field` : use === 'select' ? 'select' : roleOf(element);
  const card = twins.length > 1 ? cardOf(element, twins) : undefined;
  const context = card && collapseSpaces(visibleText(card));
  return {
    use,
    role: role && role !== 'generic' ? role : element.localName === 'canvas' ? 'canvas' : 'clickable',
    name,
    state: [...(name ? [] : [hintOf(element)]), ...stateOf(element, use, about)].join(', '),
    context: context && context !== name ? context : undefined,
    inList:
      !isChrome &&
      (twins.length > 1 || row !== undefined || element.matches('[role=option], [role=gridcell]')),
  };
}

// Reads the list that a custom drop-down has opened, and the choice that it shows.

import { collapseSpaces } from '../../core/text.js';
import { pageVocabulary } from '../../core/words/index.js';
import { native } from '../activity/jobs.js';
import { type Option, optionsOf } from '../dom/control-state.js';
import { CANDIDATES } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import {
  closest,
  closestMatch,
  encloses,
  focused,
  isRoot,
  lineage,
  parentOf,
  selectAll,
} from '../dom/tree.js';
import { type Ref, refOf } from '../refs.js';
import { boxOf, isGreyedOut, ownText, shownUnder, type Watch } from './opened.js';
import { drawnBox, nativeFieldOf, shownIn } from './replaced-field.js';
import { holdsTyped } from './typed-or-set.js';

export interface Offer extends Option {
  ref: Ref;
  /** Its first piece of text, without the details beside or under it. */
  title: string;
}

export interface List {
  offers: Offer[];
  isMultiple: boolean;
  /** The field that narrows the list. */
  search?: Ref;
}

export interface Choice {
  /** The hidden select's options. Where there is one, it is what the form will send. */
  backing?: Option[];
  texts: string[];
  /** The text around the control, where some show what was chosen. */
  beside: string[];
  /** What the control's own input holds, which may be no more than what was typed to search. */
  input: string;
  isTyped?: boolean;
}

const OPTION = '[role=option], [role^=menuitem], [role=treeitem]';
const MOST_ROW_PARTS = 8;
const HIGHLIGHT = 'b, strong, em, i, u, mark';

function isOver(element: Element, box: Element): boolean {
  const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
  const middle = inner.top + inner.height / 2;
  return encloses(box, element) && middle >= outer.top && middle <= outer.bottom;
}

/** The elements that hold a whole piece of text, with any part of it that is highlighted. */
function textHolders(elements: Element[]): Element[] {
  const holders = elements.filter(ownText).map((element) => {
    const parent = parentOf(element);
    const isInline = /^(inline|contents)$/.test(getComputedStyle(element).display);
    return parent && isInline && (element.matches(`${HIGHLIGHT}, slot`) || ownText(parent))
      ? parent
      : element;
  });
  return [...new Set(holders)];
}

function declaredLists({ control }: Watch): Element[] {
  const tree = control.getRootNode() as Document | ShadowRoot;
  const ids = ['aria-controls', 'aria-owns'].flatMap(
    (name) => control.getAttribute(name)?.split(/\s+/) ?? [],
  );
  return [
    ...ids.flatMap((id) => tree.getElementById?.(id) ?? []),
    ...(control.matches('[role=listbox]:not([aria-haspopup])') ? [control] : []),
  ];
}

function itemsOf(watched: Watch, shown: Element[]): Element[] {
  const { before, boxes } = watched;
  const box = boxOf(watched);
  const inDeclared = new Set(declaredLists(watched).flatMap((list) => shownUnder(list)));
  const declared = shown.filter((each) => inDeclared.has(each));
  const fresh = shown.filter((each) => !before.has(each));
  const isChip = (element: Element) => isOver(element, box) && !inDeclared.has(element);
  const withRole = [declared, fresh]
    .map((pool) => pool.filter((each) => each.matches(OPTION) && !isChip(each)))
    .find((found) => found.length > 0);
  if (withRole) return withRole;

  // With no roles to go by, a list is new text that floats over the page or sits beside the control.
  const floats = (element: Element) =>
    !encloses(element, box) && /absolute|fixed/.test(getComputedStyle(element).position);
  const isBeside = (element: Element) => element === boxes[1] || element === boxes[2];
  const isInFlow = (element: Element) => encloses(box, element) && closestMatch(element, 'li') !== undefined;
  return textHolders(fresh).filter(
    (each) =>
      (!isChip(each) || (isInFlow(each) && !watched.control.matches('input'))) &&
      closest(each, (outer) => floats(outer) || isBeside(outer)),
  );
}

function offerOf(item: Element, { before }: Watch): Offer {
  const text = visibleText(item);
  // The row's state may be on a wrapper that has no other text.
  const row = [item];
  for (const layer of [...lineage(item)].slice(1, 3)) {
    // To read the whole list for each of its items would freeze the page.
    if (before.has(layer) || layer.childElementCount > MOST_ROW_PARTS || visibleText(layer) !== text) break;
    row.push(layer);
  }
  const isOn = (each: Element) =>
    each.matches('[aria-selected=true], [aria-checked=true], .selected, .is-selected, :has(:checked)');
  const [first = item] = textHolders(shownUnder(item));
  return {
    ref: refOf(item),
    label: collapseSpaces(text) || (item.ariaLabel ?? ''),
    title: visibleText(first).split('\n')[0] ?? '',
    value:
      row.flatMap((each) => each.getAttribute('data-value') ?? each.getAttribute('value') ?? [])[0] ??
      collapseSpaces(text),
    selected: row.some(isOn),
    disabled: row.some(isGreyedOut),
  };
}

export function readList(watched: Watch): List {
  const { control, before } = watched;
  const shown = shownUnder();
  const items = itemsOf(watched, shown);
  const inputs = [
    focused(),
    control,
    ...shown.filter((each) => !before.has(each)),
    ...shownIn(boxOf(watched), 'input'),
  ];
  const search = inputs.find(
    (each) =>
      each?.matches(`:is(${CANDIDATES.fill}):read-write:not([inputmode=none])`) &&
      (!before.has(each) || encloses(boxOf(watched), each)),
  );
  const [first] = items;
  return {
    offers: items.map((item) => offerOf(item, watched)),
    isMultiple:
      nativeFieldOf(control)?.multiple ??
      (!!first &&
        (first.querySelector('[type=checkbox]') !== null ||
          !!closest(first, (each) => each.ariaMultiSelectable === 'true'))),
    search: search ? refOf(search) : undefined,
  };
}

/** Shows the top of the list, or its next screenful. False when that changes nothing. */
export async function scrollList(watched: Watch, to: 'top' | 'next'): Promise<boolean> {
  const item = itemsOf(watched, shownUnder()).at(-1) ?? null;
  const scroller = closest(
    item,
    (each) => each.scrollHeight > each.clientHeight + 4 && getComputedStyle(each).overflowY !== 'visible',
  );
  if (
    !scroller ||
    (scroller !== watched.control && encloses(scroller, boxOf(watched)) && watched.before.has(scroller))
  )
    return false;
  const from = scroller.scrollTop;
  scroller.scrollTo({ top: to === 'top' ? 0 : from + scroller.clientHeight, behavior: 'instant' });
  const hasMoved = scroller.scrollTop !== from;
  for (let frames = 0; frames < 2; frames++) await new Promise(native.requestAnimationFrame);
  return hasMoved;
}

/** `picked` are the options that were clicked: to see those again proves nothing. */
export function readChoice(watched: Watch, picked: Ref[]): Choice {
  const box = boxOf(watched);
  const backing = nativeFieldOf(watched.control);
  const isOffer = (each: Element) => each.matches(OPTION) || picked.includes(refOf(each));
  const around =
    watched.boxes.slice(0, 3).findLast((each) => each.isConnected && !isRoot(each)) ?? parentOf(box) ?? box;
  const near = textHolders(shownUnder(around)).filter((each) => !closest(each, isOffer));
  const holders = near.filter((each) => isOver(each, box));
  const [input] = [watched.control, ...shownIn(box, 'input')].filter(
    (each) => each.isConnected && each.matches(`input:is(${CANDIDATES.fill})`),
  );
  return {
    backing: backing && optionsOf(backing),
    texts: holders.flatMap((each) => [collapseSpaces(visibleText(each)), ownText(each)]).filter(Boolean),
    beside: near.filter((each) => !holders.includes(each)).map((each) => collapseSpaces(visibleText(each))),
    input: (input as HTMLInputElement | undefined)?.value ?? '',
    isTyped: input instanceof HTMLInputElement && holdsTyped(input),
  };
}

/** Without the cross that takes a choice out. */
const wordsOf = (element: Element) => collapseSpaces(visibleText(element).replace(/[×✕]/g, ''));

export interface Chip {
  text: string;
  /** Its own cross. */
  ref: Ref;
}

/** The choices that a control shows one by one, each with a way to take it out. */
export function readChips(watched: Watch): Chip[] {
  const box = boxOf(watched);
  const isCross = (element: Element) =>
    wordsOf(element) === '' &&
    [...[...element.attributes].map(({ value }) => value), ownText(element)].some(
      (hint) => /^[×✕]$/.test(hint) || pageVocabulary.has('removeChoice', hint),
    );
  const chips = new Map<Element, Chip>();
  for (const cross of shownUnder(box).filter((each) => isOver(each, box) && isCross(each))) {
    const chip = closest(cross, (each) => wordsOf(each) !== '');
    // The cross that clears the whole control stands beside its input, not in a choice.
    if (!chip || chips.has(chip) || encloses(chip, box) || encloses(chip, watched.control)) continue;
    if (!closestMatch(chip, OPTION) && selectAll(chip, 'input').length === 0)
      chips.set(chip, { text: wordsOf(chip), ref: refOf(cross) });
  }
  return [...chips.values()];
}

/** The choice that a drop-down shows beside the input that searches it. */
export function choiceBeside(input: Element): string {
  const box = drawnBox(input);
  const isHint = (each: Element) =>
    each.matches(`${OPTION}, label, [class*=placeholder i], [id*=placeholder i]`);
  return textHolders(shownUnder(box))
    .filter((each) => isOver(each, box) && !closest(each, (outer) => encloses(box, outer) && isHint(outer)))
    .map(wordsOf)
    .filter(Boolean)
    .join(', ');
}

// Reads the places where a model once found its answers, and says what lies around them now.
import type { TargetEntry } from '../../core/target.js';
import { collapseSpaces, hasWords, nameKey } from '../../core/text.js';
import { contentOf, isPassword } from '../dom/control-state.js';
import { visibleText } from '../dom/text.js';
import { closest, descendants, lineage, parentOf } from '../dom/tree.js';
import { attributeOf } from '../reading/html.js';
import { matchEntry } from '../targets/match.js';
import { classesOf } from '../targets/selectors.js';

/** With no `from`, it is the item, or the part of the page that was asked about. */
export interface Spot {
  from?: TargetEntry;
  attr?: 'href';
}

export interface SpotReading {
  /** For each item, the text of each match. */
  texts: string[][];
  /** The kinds of things in and around the matches. A new kind may be a better answer, as a sale price is. */
  near: string[];
  /** The words that stand before each match, as "Paid" may before an amount. */
  captions: string[];
}

const SHORT_TEXT = 40;
const LONGEST_VALUE = 200;
const LARGEST_BOX = 150;
const PROSE = /^(a|b|br|code|em|i|span|strong|sub|sup|u)$/;

const kindOf = (element: Element) => [element.localName, ...classesOf(element).slice(0, 1)].join('.');
const shownUnder = (root: Element) => descendants(root).filter((each) => each.checkVisibility());
const isStruck = (element: Element) => getComputedStyle(element).textDecorationLine.includes('line-through');

export const matchesIn = (roots: Element[], entry?: TargetEntry) =>
  entry ? roots.flatMap((root) => matchEntry(entry, 'read', root).elements) : roots;

const isAmount = (text: string) =>
  text.length <= SHORT_TEXT &&
  /\d/.test(text) &&
  (/\p{Sc}/u.test(text) || (text.match(/\p{L}/gu) ?? []).length <= 3);

function captionOf({ previousElementSibling: before, parentElement: parent }: Element): string[] {
  return before && parent?.childElementCount === 2 && !/^(h\d|td)$/.test(before.localName)
    ? [visibleText(before)]
    : [];
}

/** What a position counts past. How far a list goes on matters too: its third item may be its last. */
function positionOf(element: Element): string {
  const levels = [...lineage(element)].slice(0, 3).map((each) => {
    const siblings = [...(each.parentElement?.children ?? [])];
    return (each.matches('li') ? siblings : siblings.slice(0, siblings.indexOf(each))).map(kindOf);
  });
  return JSON.stringify(levels);
}

/** Where its row has the words that it is known by. The same name in another column is somebody else's row. */
function keyOf(element: Element, words: string | undefined): string[] {
  const row = words === undefined ? undefined : closest(element, (box) => hasWords(visibleText(box), words));
  const cells = [...(row?.children ?? [])].map((cell) => collapseSpaces(visibleText(cell)));
  const index = cells.findIndex((text) => hasWords(text, words ?? ''));
  return row ? [`key ${index} ${nameKey(cells[index] ?? '') === nameKey(words ?? '')}`] : [];
}

/** Other amounts, close by. */
function rivalsOf(element: Element): Element[] {
  const boxes = [...lineage(parentOf(element))].slice(0, 2);
  const box = boxes.findLast((each) => each.getElementsByTagName('*').length <= LARGEST_BOX);
  const hasNumber = ({ childNodes }: Element) =>
    [...childNodes].some((node) => node instanceof Text && isAmount(node.data.trim()));
  return box ? shownUnder(box).filter(hasNumber) : [];
}

function surroundingsOf(element: Element, { from }: Spot): string[] {
  const text = contentOf(element);
  const inner =
    text.length > LONGEST_VALUE ? [] : shownUnder(element).filter((each) => !PROSE.test(kindOf(each)));
  const rivals = isAmount(text) ? rivalsOf(element) : [];
  const cell = element.closest('td');
  const header = cell?.closest('table')?.querySelector('tr:has(> th):not(:has(> td))')?.children[
    cell.cellIndex
  ];
  const isByPosition = !cell && from?.value.includes(':nth-child');
  return [
    kindOf(element),
    ...inner.map((each) => `has ${kindOf(each)}`),
    ...rivals.map((each) => `by ${kindOf(each)}`),
    ...([...[...lineage(element)].slice(0, 3), ...inner].some(isStruck) ? ['struck'] : []),
    ...(header ? [`column ${cell?.cellIndex} ${collapseSpaces(visibleText(header))}`] : []),
    ...keyOf(element, from?.within?.[0]?.has),
    ...(isByPosition ? [positionOf(element)] : []),
    // "Sold out" is no price.
    ...(/\d/.test(text) ? [] : ['no number']),
  ];
}

export function readSources(roots: Element[], each: TargetEntry | undefined, spots: Spot[]): SpotReading[] {
  const items = each ? matchesIn(roots, each) : undefined;
  // An item of a new kind would be left out in silence.
  const boxes = new Set(items?.flatMap((item) => parentOf(item) ?? []));
  const neighbours = [...boxes].flatMap((box) => [...box.children].map((child) => `item ${kindOf(child)}`));
  return spots.map((spot) => {
    const matches = (items?.map((item) => [item]) ?? [roots]).map((scope) =>
      matchesIn(scope, spot.from).filter((match) => !isPassword(match)),
    );
    // What only the items without a match have may be their way of giving it.
    const kindsIn = (isMatched: boolean) =>
      (items ?? []).flatMap((item, index) =>
        Boolean(matches[index]?.length) === isMatched ? shownUnder(item).map(kindOf) : [],
      );
    const lacking = kindsIn(false);
    const usual = new Set(lacking.length > 0 ? kindsIn(true) : []);
    const instead = lacking.flatMap((kind) => (usual.has(kind) ? [] : `instead ${kind}`));
    return {
      captions: matches.flat().flatMap(captionOf),
      texts: matches.map((found) =>
        found.map((match) => (spot.attr ? (attributeOf(match, spot.attr) ?? '') : contentOf(match))),
      ),
      near: [
        ...new Set([
          ...neighbours,
          ...instead,
          ...matches.flat().flatMap((match) => surroundingsOf(match, spot)),
        ]),
      ],
    };
  });
}

/** The kinds of things that a page is built from, and what its values are called. */
export function layoutOf(roots: Element[]): string[] {
  const parts = roots.flatMap(shownUnder).filter((each) => !PROSE.test(kindOf(each)));
  const named = (part: Element) =>
    part.matches('th, dt, label')
      ? collapseSpaces(visibleText(part))
      : (/^[^:：]{1,25}[:：]/.exec(part.textContent.trim())?.[0] ?? '');
  return [...new Set(parts.map((part) => `${kindOf(part)} ${named(part)}`))].sort();
}

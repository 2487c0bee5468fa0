// Reads the places where a model once found its answers, and says what lies around them now.
import type { TargetEntry } from '../../core/target.js';
import { collapseSpaces, hasWords } from '../../core/text.js';
import { cellOver, headerRowsOver, ROW } from '../dom/columns.js';
import { contentOf, isPassword } from '../dom/control-state.js';
import { visibleText } from '../dom/text.js';
import { closestMatch, lineage, parentOf } from '../dom/tree.js';
import { attributeOf } from '../reading/html.js';
import { matchEntry } from '../targets/match.js';
import { captionOf } from './captions.js';
import { aroundItems, insteadOfMatches } from './list-surroundings.js';
import { placeOfKey } from './record-keys.js';
import { boxesAround, kindOf, shownUnder } from './shapes.js';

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
  /** The words over a list. */
  title?: string;
}

const SHORT_TEXT = 40;
const LONGEST_VALUE = 200;
const LARGEST_BOX = 150;
const PROSE = /^(a|b|br|code|em|i|span|strong|sub|sup|u)$/;

const isStruck = (element: Element) => getComputedStyle(element).textDecorationLine.includes('line-through');

export const matchesIn = (roots: Element[], entry?: TargetEntry) =>
  entry ? roots.flatMap((root) => matchEntry(entry, 'read', root).elements) : roots;

const isAmount = (text: string) =>
  text.length <= SHORT_TEXT &&
  /\d/.test(text) &&
  (/\p{Sc}/u.test(text) || (text.match(/\p{L}/gu) ?? []).length <= 3);

/** The cells of a list's row, or of one that is found by its key, hold data. So does a key. */
function captionsOf(element: Element, key: string | undefined, item: Element | undefined): string[] {
  const row = closestMatch(element, ROW);
  const isOfRecord = row && (key !== undefined || row === item);
  const cell = isOfRecord ? [...lineage(element)].find((each) => parentOf(each) === row) : undefined;
  const caption = captionOf(element, isAmount(contentOf(element)), cell ?? item);
  return key !== undefined && hasWords(caption, key) ? [] : [caption];
}

/** The boxes that it is in. Where only markup finds it, a second box of one kind is about something else. */
function placeOf(element: Element, isByMarkup: boolean): string {
  const isLater = (box: Element) => {
    const kind = kindOf(box);
    const first = [...(box.parentElement?.children ?? [])].find((each) => kindOf(each) === kind);
    return first !== box && (kind !== box.localName || box.matches('li, article'));
  };
  return boxesAround(element)
    .map((box) => kindOf(box) + (isByMarkup && isLater(box) ? '+' : ''))
    .join();
}

/** What a position counts past. How far a list goes on matters too: its third item may be its last. */
function positionOf(element: Element): string {
  const levels = [...lineage(element)].slice(0, 3).map((each) => {
    const siblings = [...(each.parentElement?.children ?? [])];
    return (each.matches('li') ? siblings : siblings.slice(0, siblings.indexOf(each))).map(kindOf);
  });
  return JSON.stringify(levels);
}

/** Other amounts, close by. */
function rivalsOf(element: Element): Element[] {
  const boxes = [...lineage(parentOf(element))].slice(0, 2);
  const box = boxes.findLast((each) => each.getElementsByTagName('*').length <= LARGEST_BOX);
  const hasNumber = ({ childNodes }: Element) =>
    [...childNodes].some((node) => node instanceof Text && isAmount(node.data.trim()));
  return box ? shownUnder(box).filter(hasNumber) : [];
}

/** What the headers call its column. */
function columnOf(element: Element): string[] {
  const cell = element.closest('td, [role=cell], [role=gridcell]');
  const row = cell?.parentElement;
  if (!cell || !row) return [];
  const index = [...row.children].indexOf(cell);
  const headers = headerRowsOver(row).flatMap((each) => cellOver(cell, each.row) ?? []);
  return headers.map((header) => `column ${index} ${collapseSpaces(visibleText(header))}`);
}

function surroundingsOf(element: Element, { from }: Spot, question: string, isInList: boolean): string[] {
  const text = contentOf(element);
  const inner =
    text.length > LONGEST_VALUE ? [] : shownUnder(element).filter((each) => !PROSE.test(kindOf(each)));
  const rivals = isAmount(text) ? rivalsOf(element) : [];
  const cell = element.closest('td');
  const isByPosition = !cell && from?.value.includes(':nth-child');
  const key = from?.within?.[0]?.has;
  const row = closestMatch(element, ROW);
  return [
    kindOf(element),
    `in ${placeOf(element, !isInList && from?.by === 'css' && (key ?? from.has) === undefined)}`,
    // A message or a total spans cells.
    ...(row ? [`cells ${[...row.children].map((each) => each.getAttribute('colspan') ?? 1)}`] : []),
    ...inner.map((each) => `has ${kindOf(each)}`),
    ...rivals.map((each) => `by ${kindOf(each)}`),
    ...([...[...lineage(element)].slice(0, 3), ...inner].some(isStruck) ? ['struck'] : []),
    ...columnOf(element),
    ...(key === undefined ? [] : [`key ${placeOfKey(element, key, question)}`]),
    ...(isByPosition ? [positionOf(element)] : []),
    // "Sold out" is no price.
    ...(/\d/.test(text) ? [] : ['no number']),
  ];
}

export function readSources(
  roots: Element[],
  each: TargetEntry | undefined,
  spots: Spot[],
  question: string,
  subjects: string[],
): SpotReading[] {
  // A page that no longer shows what the question names may be about another record.
  const shown = subjects.length > 0 ? roots.map((root) => visibleText(root)).join('\n') : '';
  const lacking = subjects.flatMap((subject, index) => (hasWords(shown, subject) ? [] : `lacks ${index}`));
  const items = each ? matchesIn(roots, each) : undefined;
  const neighbours = aroundItems(roots, items ?? []);
  const list = items?.[0] && (closestMatch(items[0], 'table') ?? parentOf(items[0]));
  const title = list ? captionOf(list, false) : undefined;
  return spots.map((spot) => {
    const matches = (items?.map((item) => [item]) ?? [roots]).map((scope) =>
      matchesIn(scope, spot.from).filter((match) => !isPassword(match)),
    );
    const key = spot.from?.within?.[0]?.has;
    return {
      title,
      captions: matches.flatMap((found, index) =>
        found.flatMap((match) => captionsOf(match, key, items?.[index])),
      ),
      texts: matches.map((found) =>
        found.map((match) => (spot.attr ? (attributeOf(match, spot.attr) ?? '') : contentOf(match))),
      ),
      near: [
        ...new Set([
          ...lacking,
          ...neighbours,
          ...insteadOfMatches(items ?? [], matches),
          ...matches.flat().flatMap((match) => surroundingsOf(match, spot, question, items !== undefined)),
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

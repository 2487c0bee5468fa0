// Where on the page a model's answer came from, as targets that would find the same thing on a page like it.
import type { TargetEntry } from '../../core/target.js';
import { collapseSpaces, hasWords } from '../../core/text.js';
import { contentOf, isField } from '../dom/control-state.js';
import { labelsOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { encloses, lineage, parentOf, selectAll } from '../dom/tree.js';
import { byKind } from '../targets/naming.js';
import { byMarkup, css, pathTo, selectorsOf, tagOf } from '../targets/selectors.js';
import { matchesIn, type Spot } from './read-sources.js';
import {
  isAmongRecords,
  keysAmong,
  keysIn,
  MOST_LEVELS,
  type RowKey,
  recordWithTwin,
} from './record-keys.js';

export interface Candidate extends Spot {
  /** It rests on a position, or on words that may be this page's own data. */
  doubt?: 'position' | 'words';
}

/** Ways to name one element, best first. */
export type Candidates = Candidate[];

const MOST_HOLDERS = 5;
const LONGEST_CAPTION = 40;

const squeezed = (text: string) => text.replace(/\s+/g, '').toLowerCase();
const textOf = (element: Element) => collapseSpaces(visibleText(element));
const attrFor = (holder: Element, text: string) =>
  (holder as HTMLAnchorElement).href === text && textOf(holder) !== text ? 'href' : undefined;
const lastingSelectors = (element: Element) => selectorsOf(element).filter((each) => !each.startsWith('#'));

function innermostWith(element: Element, text: string): Element[] {
  if (!squeezed(element.textContent).includes(squeezed(text))) return [];
  const inner = [...element.children].flatMap((child) => innermostWith(child, text));
  return inner.length === 0 && hasWords(visibleText(element), text) ? [element] : inner;
}

/** The elements that show this text, hold it as their value, or link to it. Those that say nothing else come first. */
function holdersOf(root: Element, text: string): Element[] {
  const controls = [root, ...selectAll(root, 'input, textarea, select, a[href]')].filter(
    (each) =>
      each.checkVisibility() &&
      (isField(each) ? collapseSpaces(contentOf(each)) === text : attrFor(each, text)),
  );
  const texts = innermostWith(root, text).filter((each) => !isField(each));
  return [...controls, ...texts.sort((a, b) => textOf(a).length - textOf(b).length)];
}

/** Within its row, if the key tells that from every other. */
function byRow(holder: Element, roots: Element[], { row, has }: RowKey): TargetEntry[] {
  const boxes = byKind(row)
    .map((kind) => ({ ...kind, has }))
    .filter((box) => matchesIn(roots, box).length === 1);
  if (row === holder) return boxes;
  const own = [...lastingSelectors(holder), pathTo(holder, row)];
  return own.flatMap((each) => boxes.map((box) => ({ ...css(each), within: [box] })));
}

/** From the words before it: a row's first cell, a term, or any short text. */
function byCaption(holder: Element): Candidate | undefined {
  const box = [...lineage(holder)].findLast((each) => textOf(each) === textOf(holder)) ?? holder;
  const cell = holder.closest('td');
  const own = cell ?? box;
  const before = cell ? cell.parentElement?.firstElementChild : box.previousElementSibling;
  const caption = before && before !== own ? collapseSpaces(before.textContent) : '';
  if (!before || !/\p{L}/u.test(caption) || caption.length > LONGEST_CAPTION || caption.includes('"'))
    return undefined;
  const down = [...lineage(holder)].filter((each) => each !== own && encloses(own, each)).reverse();
  const next = `//${before.localName}[normalize-space()="${caption}"]/following-sibling::*[${cell?.cellIndex ?? 1}]`;
  const isLabel = before.matches('dt, label, th:nth-last-child(2)') || /[:：]$/.test(caption);
  return {
    from: { by: 'xpath', value: [next, ...down.map((each) => each.localName)].join('/') },
    doubt: isLabel ? undefined : 'words',
  };
}

/** From the words that it begins with, as in "Author: Ann Lee". */
function byOwnWords(holder: Element, text: string): Candidate[] {
  const box = [...lineage(holder)].find((each) => textOf(each) !== text);
  const has = box && /^\p{L}[^:：\d]*[:：]?/u.exec(textOf(box).split(text)[0] ?? '')?.[0].trim();
  if (!box || !has || has.length > LONGEST_CAPTION) return [];
  const entry = { ...css(lastingSelectors(box)[0] ?? '*'), has };
  const from = box === holder ? entry : { ...css(tagOf(holder)), within: [entry] };
  return [{ from, doubt: /[:：]$/.test(has) ? undefined : 'words' }];
}

function candidatesFor(
  holder: Element,
  roots: Element[],
  text: string,
  values: string[],
  question: string,
): Candidate[] {
  if (roots.includes(holder)) return [{}];
  const findsIt = (entry?: TargetEntry) => {
    const [found, other] = matchesIn(roots, entry);
    return found === holder && !other;
  };
  const labels = isField(holder)
    ? labelsOf(holder).map((label): TargetEntry => ({ by: 'label', value: collapseSpaces(label) }))
    : [];
  const worded = [byCaption(holder) ?? [], byOwnWords(holder, text)]
    .flat()
    .filter(({ from }) => findsIt(from));
  const column = holder.matches('td')
    ? [`td:nth-child(${(holder as HTMLTableCellElement).cellIndex + 1})`]
    : [];
  const inRow = (keys: RowKey[]) => keys.flatMap((key) => byRow(holder, roots, key)).find(findsIt);
  // What sets one record's markup apart from the others' is a state, which any of them may have next.
  const byOwnMarkup = () =>
    recordWithTwin(holder)
      ? selectorsOf(holder)
          .filter((each) => each.startsWith('#'))
          .map(css)
          .find(findsIt)
      : byMarkup(holder, findsIt, [...selectorsOf(holder), ...column]);
  const sure =
    labels.find(findsIt) ??
    inRow(keysAmong(values, holder)) ??
    worded.find(({ doubt }) => !doubt)?.from ??
    inRow(keysIn(question, holder)) ??
    byOwnMarkup();
  if (sure) return [{ from: sure }];
  // The next page tells which of these holds. Among records, a position says nothing.
  const root = roots.find((each) => encloses(each, holder));
  const hasPlace = root && (!isAmongRecords(holder) || holder.closest('nav, [class*=breadcrumb i]'));
  return [...worded, ...(hasPlace ? [{ from: css(pathTo(holder, root)), doubt: 'position' as const }] : [])];
}

/** Every element that could have given the text: only another page can tell which one the model meant. */
export function findSources(
  roots: Element[],
  text: string,
  values: string[],
  question: string,
): Candidates[] {
  const others = values.filter((value) => value !== text);
  const holders = roots.flatMap((root) => holdersOf(root, text));
  // Other rows have the same status by chance.
  const likeliest = [
    holders.filter((holder) => keysAmong(others, holder).length > 0),
    holders.filter((holder) => keysIn(question, holder).some((key) => byRow(holder, roots, key).length > 0)),
  ].find(({ length }) => length > 0);
  return (likeliest ?? holders)
    .slice(0, MOST_HOLDERS)
    .flatMap((holder) =>
      candidatesFor(holder, roots, text, others, question).map((each) => [
        { ...each, attr: attrFor(holder, text) },
      ]),
    );
}

function columnIn(item: Element, text: string): Candidates[] {
  return holdersOf(item, text)
    .slice(0, MOST_HOLDERS)
    .map((holder) => {
      const attr = attrFor(holder, text);
      if (holder === item) return [{ attr }];
      const own = lastingSelectors(holder);
      const parent = parentOf(holder);
      const outer = parent && parent !== item ? lastingSelectors(parent) : [];
      const selectors = [...own, ...outer.map((box) => `${box} > ${tagOf(holder)}`), pathTo(holder, item)];
      return selectors.map((each) => ({ from: css(each), attr }));
    });
}

/** `rows` has, for each item and column, the texts. The target must find all these items in order, and no other. */
export function findList(
  roots: Element[],
  rows: string[][][],
): { each: TargetEntry; columns: Candidates[][] } | undefined {
  const [first = ''] = rows[0]?.flat() ?? [];
  const areTheItems = (entry: TargetEntry) => {
    const items = matchesIn(roots, entry);
    return (
      items.length === rows.length &&
      items.every((item, index) => rows[index]?.flat().every((text) => holdersOf(item, text).length > 0))
    );
  };
  for (const box of roots
    .flatMap((root) => holdersOf(root, first).slice(0, MOST_HOLDERS))
    .flatMap((holder) => [...lineage(holder)].slice(0, MOST_LEVELS))) {
    const each = byMarkup(box, areTheItems, [
      ...lastingSelectors(box),
      ...(box.matches('tr') ? ['tr:has(> td)'] : []),
    ]);
    if (!each) continue;
    const items = matchesIn(roots, each);
    const columns = (rows[0] ?? []).map((_, column) => {
      const index = rows.findIndex((row) => row[column]?.length);
      const [item, text] = [items[index], rows[index]?.[column]?.[0]];
      return item && text ? columnIn(item, text) : [];
    });
    return { each, columns };
  }
  return undefined;
}

// The texts that tell one record from the others, each with the XPath that finds it in any of them.
import { cellOver, type HeaderRow, headerRowsOver, ROW } from '../dom/columns.js';
import { descendants } from '../dom/tree.js';
import { kindOf, runsIn, shapeOf } from '../sources/shapes.js';
import { classesOf, tagOf } from './selectors.js';

const MOST_PARTS = 120;
const LONGEST_PART = 400;
const HEADINGS = 'h1, h2, h3, h4, h5, h6';

export interface Header {
  /** From the record. */
  xpath: string;
  text: string;
  /** Its first text between tags. */
  run: string;
  /** Those that name the column. */
  words: string;
  /** The texts of the other headers in its row. */
  others: string[];
}

export interface Part {
  /** From the record. */
  xpath: string;
  /** As `normalize-space` gives it. */
  text: string;
  /** The text runs on into the next cell, as a first name does into a surname. */
  takesNext?: boolean;
  /** The same part of another record. */
  beside?: string;
  /** Those of the part's column. */
  headers?: Header[];
}

export interface Title extends Part {
  /** The page has other sections with titles of this kind. */
  hasPeers: boolean;
}

const normalized = (text: string | null) => (text ?? '').replace(/[ \t\r\n]+/g, ' ').replace(/^ | $/g, '');
const textAt = (node: Node, expression: string) =>
  document.evaluate(`normalize-space(${expression})`, node, null, XPathResult.STRING_TYPE).stringValue;

/** A plain name finds only HTML elements. */
export const tagTest = (element: Element) =>
  element instanceof HTMLElement ? element.localName : `*[local-name()="${element.localName}"]`;
export const classTest = (name: string) => `[contains(concat(" ", @class, " "), " ${name} ")]`;

function pathFrom(box: Element, part: Element): string {
  const parent = part.parentElement;
  if (part === box || !parent) return 'self::*';
  const peers = [...parent.children].filter(({ localName }) => localName === part.localName);
  const step = parent.matches(ROW)
    ? `*[${[...parent.children].indexOf(part) + 1}]`
    : `${tagTest(part)}[${peers.indexOf(part) + 1}]`;
  return parent === box ? step : `${pathFrom(box, parent)}/${step}`;
}

/** A class of its own holds when a badge comes before it. A box with no mark of its own would find it in a neighbour. */
function xpathTo(part: Element, box: Element, isMarked: boolean): string {
  const isOwn = (name: string) => box.querySelectorAll(`.${CSS.escape(name)}`).length === 1;
  const name = isMarked && part !== box && !box.matches(ROW) && classesOf(part).find(isOwn);
  return name ? `.//${tagTest(part)}${classTest(name)}` : pathFrom(box, part);
}

const OWN_TABLE = 'ancestor::*[self::table or @role="table" or @role="grid" or @role="treegrid"][1]';
const BOX_BEFORE = 'ancestor-or-self::*[preceding-sibling::*[1]][1]/preceding-sibling::*[1]';
const ROWS = 'descendant::*[self::tr or @role="row"]';

/** Only the first words count, since a header may also show a count or the order of sorting. */
function headersOf(cell: Element | undefined, headerRows: HeaderRow[]): Header[] {
  return headerRows.flatMap(({ row, place, isApart }) => {
    const header = cell && cellOver(cell, row);
    if (!header) return [];
    const text = normalized(header.textContent);
    const run = normalized(runsIn(header)[0]?.text ?? '');
    const [words] = /\p{L}(?:[\p{L}\p{M} ]*[\p{L}\p{M}])?/u.exec(run) ?? [];
    if (!words || !text.includes(words)) return [];
    const table = isApart ? `${OWN_TABLE}/${BOX_BEFORE}` : OWN_TABLE;
    return {
      xpath: `${table}/${ROWS}[${place}]/*[${[...row.children].indexOf(header) + 1}]`,
      text,
      run,
      words,
      others: [...row.children].flatMap((each) => (each === header ? [] : normalized(each.textContent))),
    };
  });
}

/** Cells come before what is in them. What `isLeftOut` is no data of this record's. */
export function partsOf(
  box: Element,
  {
    isMarked,
    neighbour,
    isLeftOut,
  }: { isMarked: boolean; neighbour?: Element; isLeftOut?(part: Element): boolean },
): Part[] {
  const cells = box.matches(ROW) ? [...box.children] : [];
  const headerRows = cells.length > 0 ? headerRowsOver(box) : [];
  const textsIn = ({ childNodes }: Element) =>
    [...childNodes].filter((node) => node instanceof Text && normalized(node.data));
  const holders = [...descendants(box), box].filter(
    (each) => box.contains(each) && textsIn(each).length > 0 && !isLeftOut?.(each),
  );
  const whole = [...new Set([...cells, ...holders])].slice(0, MOST_PARTS).flatMap((element) => {
    const xpath = xpathTo(element, box, isMarked);
    const runs = element.children.length > 0 ? textsIn(element) : [];
    const headers = headersOf(
      cells.find((cell) => cell.contains(element)),
      headerRows,
    );
    return [
      { xpath, headers, text: normalized(element.textContent) },
      ...runs.map((run, index) => ({
        xpath: `${xpath}/text()[normalize-space()][${index + 1}]`,
        headers,
        text: normalized(run.textContent),
      })),
    ];
  });
  const pairs = cells.slice(1).map((cell, index) => ({
    xpath: `*[${index + 1}]`,
    text: normalized(`${cells[index]?.textContent} ${cell.textContent}`),
    takesNext: true,
    headers: headersOf(cells[index], headerRows),
  }));
  return [
    ...whole.map((part) => ({ ...part, beside: neighbour && textAt(neighbour, part.xpath) })),
    ...pairs,
  ].filter(({ text }) => text !== '' && text.length <= LONGEST_PART);
}

const LONGEST_TITLE = 80;

/** Whether something of its kind stands over other records. */
function hasPeers(title: Element, box: Element): boolean {
  const isOverRecords = ({ nextElementSibling: next, parentElement }: Element) =>
    next !== null && parentElement?.querySelector(tagOf(box));
  const kinds = (each: Element) => [each, each.parentElement].map((one) => one && kindOf(one)).join();
  return [...document.getElementsByTagName(title.localName)].some(
    (other) =>
      other !== title && !other.contains(box) && kinds(other) === kinds(title) && isOverRecords(other),
  );
}

/** Records of one list may differ in class, as striped or unread ones do. */
const isLike = (one: Element, other: Element) =>
  kindOf(one) === kindOf(other) ||
  (one.localName === other.localName && one.childElementCount > 1 && shapeOf(one) === shapeOf(other));

/** What each box around the record begins with, as a card does with its header, and what stands right before it. */
function headersOver(box: Element): Title[] {
  const titles: Title[] = [];
  for (
    let [inner, level] = [box, 1];
    inner.parentElement;
    [inner, level] = [inner.parentElement, level + 1]
  ) {
    const [first, previous] = [inner.parentElement.firstElementChild, inner.previousElementSibling];
    const add = (title: Element | null, step: string) => {
      if (
        !title?.checkVisibility() ||
        (inner === box ? isLike(title, box) : kindOf(title) === kindOf(inner)) ||
        title.matches(`${HEADINGS}, table *, ${ROW}`)
      )
        return;
      const xpath = `ancestor-or-self::*[${level}]/${step}`;
      const text = textAt(box, xpath);
      if (text.length <= LONGEST_TITLE) titles.push({ xpath, text, hasPeers: hasPeers(title, box) });
    };
    if (previous) add(previous, `preceding-sibling::${tagTest(previous)}[1]`);
    if (first !== previous && previous) add(first, '../*[1]');
  }
  return titles;
}

/** The headings, headers, caption and legend that the record stands under. */
export function titlesOver(box: Element): Title[] {
  const titles: Title[] = [];
  const add = (xpath: string, kind: string) =>
    titles.push({ xpath, text: textAt(box, xpath), hasPeers: document.querySelectorAll(kind).length > 1 });
  const isBefore = (each: Element) => each.compareDocumentPosition(box) === Node.DOCUMENT_POSITION_FOLLOWING;
  const isOfNeighbour = ({ parentElement }: Element) =>
    parentElement !== box.parentElement && box.parentElement?.contains(parentElement);
  let level = 'h7';
  for (const heading of [...document.querySelectorAll(HEADINGS)].filter(isBefore).reverse()) {
    if (heading.localName >= level) continue;
    level = heading.localName;
    if (!isOfNeighbour(heading)) add(`preceding::${level}[1]`, level);
  }
  add('ancestor::table[1]/caption', 'caption');
  add('ancestor::fieldset[1]/legend', 'legend');
  // A row of one cell heads the group under it.
  if (box.matches('tr') && box.childElementCount > 1)
    add('preceding-sibling::tr[count(*)=1][1]', 'tr > :only-child');
  return [...titles, ...headersOver(box)].filter(({ text }) => text !== '');
}

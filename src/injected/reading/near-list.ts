// Walks outwards from a list, as far as what is there can still belong to it.

import type { Piece, Surroundings } from '../../core/paging/pager.js';
import { collapseSpaces } from '../../core/text.js';
import { isTextless } from '../dom/text.js';
import { childrenOf, closestMatch, encloses, lineage, parentOf } from '../dom/tree.js';
import { showsText } from '../visibility/legibility.js';
import { hidesContent, isVisible } from '../visibility/visibility.js';
import { callsItselfPager, isInPager, pieceOf } from './pager-parts.js';
import { ROWS, TABLES } from './table.js';

const MOST_LETTERS = 300;
const MOST_ELEMENTS = 2000;
/** A bar of buttons is lower than this, and a column or a card is higher. */
const BAR_HEIGHT = 100;
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const SEPARATE_REGIONS =
  'aside, dialog, [role=dialog], [role=complementary], [aria-roledescription=carousel], [role=tablist]';

const hasWords = ({ textContent }: Element) => /\p{L}{2}/u.test(textContent);
const holdsPager = (element: Element) => [element, ...element.querySelectorAll('*')].some(callsItselfPager);

/** Two items of one list. */
function areSiblingItems(a: Element, b: Element): boolean {
  const sharesClass =
    a.classList.length + b.classList.length === 0 ||
    [...a.classList].some((name) => b.classList.contains(name));
  return (
    a.localName === b.localName &&
    a.firstElementChild?.localName === b.firstElementChild?.localName &&
    sharesClass
  );
}

function isAnotherList(element: Element): boolean {
  if (element.matches(TABLES)) return element.querySelectorAll(ROWS).length > 1;
  const [first, ...rest] = [...element.children].filter(hasWords);
  const siblings = first ? rest.filter((each) => areSiblingItems(first, each)) : [];
  if (!first || siblings.length < (first.localName === 'li' ? 1 : 2)) return false;
  const { bottom, height } = first.getBoundingClientRect();
  return (
    height > BAR_HEIGHT ||
    (height > 0 && siblings.every((each) => each.getBoundingClientRect().top >= bottom - 1))
  );
}

function isInOtherColumn(element: Element, own: Element): boolean {
  const [a, b] = [element.getBoundingClientRect(), own.getBoundingClientRect()];
  return a.height > BAR_HEIGHT && b.width > 0 && (a.left >= b.right || a.right <= b.left);
}

class NearbyScan {
  readonly pieces: Piece[] = [];
  /** What ended it. */
  stop?: 'list' | 'section' | 'distance';
  private letters = 0;
  private elements = 0;
  private readonly table: Element | undefined;

  constructor(
    private readonly item: Element,
    private readonly isForward: boolean,
  ) {
    this.table = closestMatch(item, TABLES);
    for (const own of lineage(item)) {
      const parent = parentOf(own);
      if (!parent || this.stop || own === document.body || own.matches(SEPARATE_REGIONS)) break;
      const siblings = this.inOrder(parent);
      for (const node of siblings.slice(siblings.indexOf(own) + 1)) {
        const isSkipped =
          node instanceof Element &&
          ((own === item && areSiblingItems(own, node) && !holdsPager(node)) || isInOtherColumn(node, own));
        if (!isSkipped) this.visit(node, parent);
      }
    }
    if (!isForward) this.pieces.reverse();
  }

  private inOrder(parent: Element): Node[] {
    return this.isForward ? childrenOf(parent) : childrenOf(parent).reverse();
  }

  private visit(node: Node, parent: Element): void {
    if (this.stop) return;
    if (node instanceof Element) this.enter(node);
    const text = node instanceof Text ? collapseSpaces(node.data) : '';
    // Bars and commas only keep page numbers apart.
    if (/[^|,·•[\] ]/.test(text) && showsText(parent, getComputedStyle(parent)))
      this.add({ kind: 'text', text });
  }

  private enter(element: Element): void {
    const isIgnored =
      (isTextless(element) && element.localName !== 'select') || element.matches(SEPARATE_REGIONS);
    if (isIgnored || this.isOwnRow(element) || hidesContent(element)) return;
    const isInOwnTable = this.table !== undefined && encloses(this.table, element);
    const piece = pieceOf(element, this.item);
    if (++this.elements > MOST_ELEMENTS) this.stop = 'distance';
    else if (piece) isVisible(element) && this.add(piece);
    else if (element.matches(HEADINGS) && !isInPager(element, this.item)) this.stop = 'section';
    else if (!isInOwnTable && isAnotherList(element) && !isInPager(element, this.item)) this.stop = 'list';
    else for (const child of this.inOrder(element)) this.visit(child, element);
  }

  /** A pager may have a row of the table to itself. */
  private isOwnRow(element: Element): boolean {
    if (!element.matches(ROWS) || closestMatch(element, TABLES) !== this.table) return false;
    const filled = [...element.children].filter(({ textContent }) => textContent.trim());
    return element.hasAttribute('aria-rowindex') || (filled.length > 1 && !element.closest('tfoot'));
  }

  private add(piece: Piece): void {
    this.pieces.push(piece);
    this.letters += piece.text.match(/\p{L}/gu)?.length ?? 0;
    if (this.letters > MOST_LETTERS) this.stop = 'distance';
  }
}

/** The outermost parts of the list that hold its first and its last match. */
function endsOf(first: Element, last: Element): [Element, Element] {
  const row = first.closest(`${ROWS}, li`);
  if (first === last) return [row ?? first, row ?? first];
  const apartFrom = (match: Element, other: Element) =>
    [...lineage(match)].findLast((each) => !encloses(each, other)) ?? match;
  return [apartFrom(first, last), apartFrom(last, first)];
}

export function surroundingsOf(matches: Element[]): Surroundings {
  // A grid's rows need not lie in the order in which they are read.
  const ordered = matches.toSorted((a, b) =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_PRECEDING ? 1 : -1,
  );
  const [first, last] = [ordered[0], ordered.at(-1)];
  if (!first || !last) return { before: [], after: [] };
  const [start, end] = endsOf(first, last);
  const [before, after] = [new NearbyScan(start, false), new NearbyScan(end, true)];
  // A pager between two lists belongs to the one above it.
  return { before: before.stop === 'list' ? [] : before.pieces, after: after.pieces };
}

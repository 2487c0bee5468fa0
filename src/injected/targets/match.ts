// From a target's entries to this frame's elements.

import { type Intent, keepNth, type Target, type TargetEntry } from '../../core/target.js';
import { collapseSpaces, hasWords, nameKey } from '../../core/text.js';
import { withoutEarlierTurns } from '../chat/reply.js';
import { contentOf, standInFor } from '../dom/control-state.js';
import {
  CANDIDATES,
  controlOf,
  labelsOf,
  nameOf,
  placeholdersOf,
  roleOf,
  withoutSpares,
} from '../dom/controls.js';
import {
  closest,
  descendants,
  innermost,
  parentOf,
  preferModal,
  selectAll,
  selectByXPath,
} from '../dom/tree.js';
import { isVisible, presence } from '../visibility/visibility.js';
import { boxesWith } from '../widgets/fields.js';
import { listButtonOf, visibleControlFor } from '../widgets/replaced-field.js';
import { joinSegments } from '../widgets/segments.js';
import { namedBy, withText } from './words.js';

export interface Matches {
  elements: Element[];
  /** 0 for a sure match. A higher rank is a weaker match, and a page that is still loading may get a better one. */
  rank: number;
  /** How many matches are hidden. */
  hidden: number;
  /** Set when a `within` chain had to use a later entry. */
  fellBack?: boolean;
}

export class SelectorError extends Error {}

type Scope = Document | Element;

const FAINT_RANK = 10;
const NEVER_DRAWN = 'meta, link, source, option, input[type=hidden i]';
const isReading = (intent: Intent) => intent === 'read' || intent === 'attribute';

function* tiers(scope: Scope, entry: TargetEntry, intent: Intent): Generator<Element[]> {
  const { by, value, name } = entry;
  const isWanted = (text: string) => nameKey(text) === nameKey(value);
  switch (by) {
    case 'words':
      return yield* namedBy(scope, value, intent);
    case 'css':
    case 'xpath':
      return yield select(scope, by, value);
    case 'text':
      return yield withText(scope, value);
    case 'label':
      return yield selectAll(scope, CANDIDATES.read).filter((element) => labelsOf(element).some(isWanted));
    case 'placeholder':
      return yield innermost(descendants(scope).filter((element) => placeholdersOf(element).some(isWanted)));
    case 'testId':
      return yield selectAll(scope, '[data-testid]').filter(
        (each) => each.getAttribute('data-testid') === value,
      );
    case 'role': {
      const withRole = descendants(scope).filter((element) => roleOf(element) === value.toLowerCase());
      return yield withRole.filter(
        (element) => name === undefined || nameKey(nameOf(element)) === nameKey(name),
      );
    }
  }
}

export function select(scope: Scope, by: 'css' | 'xpath', value: string): Element[] {
  try {
    return by === 'css' ? selectAll(scope, value) : selectByXPath(scope, value);
  } catch (error) {
    const why = error instanceof DOMException ? 'the browser cannot read it' : (error as Error).message;
    throw new SelectorError(
      `${value} is not a valid ${by === 'css' ? 'CSS selector' : 'XPath target'}: ${why}.`,
    );
  }
}

function narrowByText(elements: Element[], { has, matches }: TargetEntry): Element[] {
  if (has === undefined && matches === undefined) return elements;
  const kept = elements.filter((element) => {
    const text = collapseSpaces(contentOf(element));
    return (
      (has === undefined || hasWords(text, has)) && (matches === undefined || fitsPattern(matches, text))
    );
  });
  // Whatever encloses a match has its text too.
  return innermost(kept);
}

/** A file input that is hidden by itself, and not as part of a closed dialog or panel. */
function isHiddenFileInput(element: Element): boolean {
  return element.matches(CANDIDATES.upload) && parentOf(element)?.checkVisibility() === true;
}

function sortByPresence(elements: Element[], intent: Intent): { sure: Element[]; faint: Element[] } {
  const [sure, faint]: [Element[], Element[]] = [[], []];
  for (const element of elements) {
    const state = presence(element);
    const isStyledAway =
      state !== 'visible' &&
      (standInFor(element) !== undefined || (intent === 'upload' && isHiddenFileInput(element)));
    if (state === 'visible' || isStyledAway || (intent === 'attribute' && element.matches(NEVER_DRAWN))) {
      sure.push(element);
    } else if (state === (isReading(intent) ? 'empty' : 'transparent')) {
      faint.push(element);
    }
  }
  return { sure: isReading(intent) ? sure : preferModal(sure), faint };
}

/** Maps a label or a wrapper to its control, and a hidden field to the widget that shows it. */
function toControls(elements: Element[], intent: Intent, { nth }: TargetEntry): Element[] {
  if (intent === 'upload') return [...new Set(elements.map((each) => controlOf(each, CANDIDATES.upload)))];
  if (intent !== 'fill' && intent !== 'select') return elements;
  const parts = elements.map((element) => {
    const inputs = selectAll(element, CANDIDATES.fill);
    const [box] = inputs[0] ? boxesWith(inputs[0]) : [];
    if (box && boxesWith(box).length === inputs.length) return box;
    const own = controlOf(element, CANDIDATES[intent]);
    return visibleControlFor(controlOf(own, `${CANDIDATES.fill}, ${CANDIDATES.select}, [role=slider]`));
  });
  const controls = nth === undefined ? withoutSpares(joinSegments(parts)) : parts;
  // A code with a box for each character is one field.
  const [first] = controls;
  const boxes = first && nth === undefined ? boxesWith(first) : [];
  const buttons = controls.length > 1 ? controls.map(listButtonOf) : [];
  const isPart = (each: Element) => (each !== first && boxes.includes(each)) || buttons.includes(each);
  return [...new Set(controls.filter((each) => !isPart(each)))];
}

/** A grid that is sorted moves its rows by style, and leaves the document's order as it was. */
function inRowOrder(elements: Element[]): Element[] {
  const rowOf = (element: Element) => element.closest<HTMLElement>('[role=row][aria-rowindex]');
  const box = elements[1] && rowOf(elements[1])?.parentElement;
  if (!box || !elements.every((each) => rowOf(each)?.parentElement === box)) return elements;
  return elements.toSorted((a, b) => Number(rowOf(a)?.ariaRowIndex) - Number(rowOf(b)?.ariaRowIndex));
}

/** All of an entry's matches, before its `nth`. */
export function matchEntry(entry: TargetEntry, intent: Intent, scope: Scope = document): Matches {
  const container = entry.within && matchContainer(entry.within, scope);
  const searches = (container?.elements ?? [scope]).map((each) => tiers(each, entry, intent));
  let fallback: Matches = { elements: [], rank: 0, hidden: 0 };
  for (let rank = 0; ; rank++) {
    const results = searches.map((search) => search.next());
    if (results.every(({ done }) => done)) return { ...fallback, fellBack: container?.fellBack };
    const found = narrowByText([...new Set(results.flatMap(({ value }): Element[] => value ?? []))], entry);
    const { sure, faint } = sortByPresence(toControls(found, intent, entry), intent);
    if (sure.length > 0)
      return { elements: inRowOrder(sure), rank, hidden: 0, fellBack: container?.fellBack };
    if (fallback.elements.length === 0) {
      fallback = { elements: faint, rank: FAINT_RANK, hidden: fallback.hidden + found.length - faint.length };
    }
  }
}

/** The first entry of a `within` chain that is there. */
export function matchContainer(
  target: Target,
  scope: Scope = document,
): { elements: Element[]; fellBack: boolean } {
  for (const [index, entry] of target.entries()) {
    const matches = matchEntry(entry, 'read', scope);
    const boxes = keepNth(matches.elements, entry.nth).map((element) => sectionNamedBy(entry, element));
    const elements = scope === document ? withoutEarlierTurns(boxes, entry) : boxes;
    if (elements.length > 0) return { elements, fellBack: index > 0 || matches.fellBack === true };
  }
  return { elements: [], fellBack: false };
}

/** `within: Billing` means the section under that heading or legend, not the heading itself. */
function sectionNamedBy({ by }: TargetEntry, element: Element): Element {
  const heading = by === 'words' ? element.closest('legend, caption, summary, h1, h2, h3, h4, h5, h6') : null;
  if (!heading || !isVisible(heading)) return element;
  const text = contentOf(heading);
  return closest(heading, (box) => contentOf(box) !== text) ?? element;
}

// A runaway regular expression would freeze the page, where nothing can stop it. So the page only
// collects what it wants to know; Node answers under a time limit, and calls again.

export type PatternQuestion = [pattern: string, text: string];
export type PatternAnswer = [...PatternQuestion, fits: boolean];

let known = new Map<string, boolean>();
let open: PatternQuestion[] = [];

function fitsPattern(pattern: string, text: string): boolean {
  const answer = known.get(`${pattern}\0${text}`);
  if (answer === undefined) open.push([pattern, text]);
  return answer ?? false;
}

export function withAnswers<T>(
  answers: PatternAnswer[],
  work: () => T,
): { value: T; questions: PatternQuestion[] } {
  known = new Map(answers.map(([pattern, text, fits]) => [`${pattern}\0${text}`, fits]));
  open = [];
  return { value: work(), questions: open };
}

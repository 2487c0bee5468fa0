// Tells the bubbles of the latest reply from earlier turns, from the question, and from thinking and tool calls.

import { changeOf, pageBefore, wasLoadedSince, wholeText } from '../activity/changes.js';
import {
  closest,
  closestMatch,
  descendants,
  encloses,
  lineage,
  outermost,
  parentOf,
  textNodesUnder,
} from '../dom/tree.js';
import { isVisible } from '../visibility/visibility.js';

const SAMPLE_LENGTH = 8;
const SAMPLES = 12;
/** A question's bubble may also have a name, a time and a few buttons. */
const MOST_BESIDE_QUESTION = 40;

const CONTROL = 'button, [role=button], details';
const THINKING = /(?<!(?:has|with|no)[_-])(?<![a-z])(?:think(?:ing)?|thoughts?|reasoning)(?![a-z])/i;

/** A page may draw the question as Markdown. */
const lettersIn = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, '');
const precedes = (one: Node, other: Node) =>
  (one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
const isThinking = (element: Element) => THINKING.test(element.getAttribute('class') ?? '');

/** The elements under the root that have text of their own to read. */
function textHolders(root: Element): Element[] {
  const holders = textNodesUnder(root).flatMap((node) => (node.data.trim() ? (parentOf(node) ?? []) : []));
  return [...new Set(holders)].filter(isVisible);
}

/** How much of its text the page had, as often as it has now, before the input. */
function oldShareOf({ textContent }: Element, before: string): number {
  const [text, now] = [textContent.trim(), wholeText()];
  const starts = Math.max(0, text.length - SAMPLE_LENGTH);
  const old = Array.from({ length: SAMPLES }, (_, index) => Math.round((index * starts) / (SAMPLES - 1)))
    .map((start) => text.slice(start, start + SAMPLE_LENGTH))
    .filter(
      (sample) =>
        sample && before.includes(sample) && now.split(sample).length <= before.split(sample).length,
    );
  return old.length / SAMPLES;
}

/** Whether a match belongs to an earlier turn, though the page may have drawn it again or changed its time. */
function isEarlier(match: Element, later: Element[], since: number): boolean {
  const { age } = changeOf(match, since);
  if (age === 'old' || age === 'copy') return true;
  const before = pageBefore(since)?.text;
  if (before === undefined) return age === 'changed';
  const { textContent } = match;
  const isRepeated = later.some((each) => each.textContent === textContent && !encloses(match, each));
  if (textContent.trim() && isRepeated && before.includes(textContent)) return true;
  return oldShareOf(match, before) > (age === 'new' ? 0.5 : 0);
}

/** With no memory of the page before, bubbles belong together if they look alike and nothing is said between them. */
function standsApart(match: Element, next: Element): boolean {
  const around = closest(match, (each) => encloses(each, next));
  if (!around || around === match) return false;
  const isBetween = (each: Element) =>
    precedes(match, each) && precedes(each, next) && !encloses(match, each);
  return (
    match.className !== next.className ||
    textHolders(around).some((each) => isBetween(each) && !closestMatch(each, CONTROL))
  );
}

/** Drops the question's own bubble, and what stands before the question. */
function afterQuestion(bubbles: Element[], last: Element, since: number): Element[] {
  const [first = last] = bubbles;
  const question = lettersIn(pageBefore(since)?.question ?? '');
  const around = closest(first, (each) => encloses(each, last));
  if (!question || !around) return bubbles;
  // A bubble that repeats the question as its heading is still the answer.
  const isHeading = (each: Element) =>
    bubbles.some(
      (bubble) =>
        encloses(bubble, each) &&
        (bubble === last || !encloses(bubble, last)) &&
        lettersIn(bubble.textContent).length > question.length + MOST_BESIDE_QUESTION,
    );
  const shown = descendants(around).find(
    (each) =>
      lettersIn(each.textContent) === question &&
      precedes(each, last) &&
      isVisible(each) &&
      changeOf(each, since).changedAt >= since &&
      !isHeading(each),
  );
  if (!shown) return bubbles;
  return bubbles.filter((each) => each === last || (precedes(shown, each) && !encloses(shown, each)));
}

/** The matches that the latest turn added, up to `last`, in order and none inside another. */
export function bubblesUpTo(last: Element, matches: Element[], since: number): Element[] {
  const bubbles = [last];
  for (const match of matches.slice(0, matches.indexOf(last)).reverse()) {
    const [next = last] = bubbles;
    if (wasLoadedSince(since) ? standsApart(match, next) : isEarlier(match, bubbles, since)) break;
    bubbles.unshift(match);
  }
  return bubbles.length === 1 ? bubbles : outermost(afterQuestion(bubbles, last, since));
}

/** Drops the bubbles that only show thinking or a tool call. */
export function withoutAsides(bubbles: Element[]): Element[] {
  const isAside = (bubble: Element) => {
    const isSetAside = (holder: Element) => {
      const box = closest(holder, (each) => each.matches(CONTROL) || isThinking(each));
      return box !== undefined && encloses(bubble, box);
    };
    const holders = textHolders(bubble);
    return holders.length > 0 && holders.every(isSetAside);
  };
  const rest = bubbles.filter((bubble) => !isAside(bubble));
  // A mark on a wrapper says something only if the reply's end lacks it: Gradio marks every bubble but the first.
  const marksOn = (bubble: Element) =>
    [...lineage(bubble)].filter((each) => each.matches('details') || isThinking(each)).length;
  const end = rest.at(-1);
  return rest.filter((bubble) => !end || marksOn(bubble) <= marksOn(end));
}

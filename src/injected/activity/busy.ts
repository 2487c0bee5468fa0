// The signs by which a page says that it is at work.

import { clip } from '../../core/text.js';
import { describe } from '../dom/controls.js';
import { isInRecord } from '../dom/records.js';
import { parentOf, textNodesUnder } from '../dom/tree.js';
import { isInViewport, isVisible } from '../visibility/visibility.js';
import type { Work } from './jobs.js';
import { hasHadInput, native } from './jobs.js';

const BUSY = '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])';
const BUSY_CLASS = /(^|[\s_-])(spinner|loading|loader|skeleton)($|[\s_-])/i;
const BUSY_TEXT =
  /^\s*(?:loading|please wait|加载中|正在加载|请稍[候等]|(?:loading|saving|searching|submitting|processing|sending|updating|fetching|uploading|running|generating|thinking)[\w ]{0,20}(?=[.…])|(?:正在\S{2,4}|\S{2,4}中)(?=[.…。]{2}|…))(?:\.{2,3}|…+|。{3})?\s*$/i;
/** These speak of the page. "Processing…" may speak of an order. */
const PLACEHOLDER = /^\s*(?:loading|fetching|please wait|加载|正在加载|请稍)/i;

const firstSeen = new WeakMap<Element, number>();

/** An icon says it in its label. */
const labelOf = (element: Element) => element.getAttribute('aria-label') ?? element.getAttribute('alt') ?? '';
const wordsOf = (element: Element) =>
  BUSY_TEXT.test(labelOf(element)) ? labelOf(element) : element.textContent;

function isRecordState(element: Element): boolean {
  const isControl = element.closest('button, [role=button], [role=status], [aria-live]') !== null;
  return !isControl && !PLACEHOLDER.test(wordsOf(element)) && isInRecord(element);
}

export function busySigns(elements: Element[]): Work[] {
  const stated = elements.filter((element) => element.matches(BUSY));
  const written = textNodesUnder(document).flatMap((node) =>
    node.length < 200 && BUSY_TEXT.test(node.data) ? (parentOf(node) ?? []) : [],
  );
  const labelled = elements.filter((element) => BUSY_TEXT.test(labelOf(element)));
  const worded = [...written, ...labelled].filter((element) => !isRecordState(element));
  const styled = elements.filter((element) => BUSY_CLASS.test(element.getAttribute('class') ?? ''));
  return [...new Set([...stated, ...worded, ...styled])].flatMap((element) => {
    if (!isVisible(element) || (!stated.includes(element) && !isInViewport(element))) {
      firstSeen.delete(element);
      return [];
    }
    const isSure =
      stated.includes(element) || (worded.includes(element) && /[.…。]\s*$/.test(wordsOf(element)));
    // A spinner that is there before any input is as likely to be decoration as a sign of work.
    const since =
      firstSeen.get(element) ?? (isSure || worded.includes(element) || hasHadInput() ? native.now() : 0);
    firstSeen.set(element, since);
    return { what: `${clip(describe(element), 80)} showing busy`, since, kind: isSure ? 'busy' : 'minor' };
  });
}

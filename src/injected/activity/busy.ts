// The signs by which a page says that it is at work.

import { clip } from '../../core/text.js';
import { pageVocabulary } from '../../core/words/index.js';
import { describe } from '../dom/controls.js';
import { isInRecord } from '../dom/records.js';
import { parentOf, textNodesUnder } from '../dom/tree.js';
import { isInViewport, isVisible } from '../visibility/visibility.js';
import type { Work } from './jobs.js';
import { hasHadInput, native } from './jobs.js';

const BUSY = '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])';
const BUSY_CLASS = /(^|[\s_-])(spinner|loading|loader|skeleton)($|[\s_-])/i;
let busyText: RegExp | undefined;

function isBusyText(text: string): boolean {
  busyText ??= new RegExp(String.raw`^\s*${pageVocabulary.pattern('busy')}(?:\.{2,3}|…+|。{3})?\s*$`, 'i');
  return busyText.test(text);
}

const firstSeen = new WeakMap<Element, number>();

/** An icon says it in its label. */
const labelOf = (element: Element) => element.getAttribute('aria-label') ?? element.getAttribute('alt') ?? '';
const wordsOf = (element: Element) => (isBusyText(labelOf(element)) ? labelOf(element) : element.textContent);

function isRecordState(element: Element): boolean {
  const isControl = element.closest('button, [role=button], [role=status], [aria-live]') !== null;
  return !isControl && !pageVocabulary.has('pageLoading', wordsOf(element)) && isInRecord(element);
}

export function busySigns(elements: Element[]): Work[] {
  const stated = elements.filter((element) => element.matches(BUSY));
  const written = textNodesUnder(document).flatMap((node) =>
    node.length < 200 && isBusyText(node.data) ? (parentOf(node) ?? []) : [],
  );
  const labelled = elements.filter((element) => isBusyText(labelOf(element)));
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

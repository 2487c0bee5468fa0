// Spinners, progress bars and words by which a page says that it is at work.

import { clip } from '../../core/text.js';
import { pageVocabulary } from '../../core/words/index.js';
import { describe } from '../dom/controls.js';
import { isInRecord } from '../dom/records.js';
import type { Tree } from '../dom/tree.js';
import { parentOf, textNodesUnder } from '../dom/tree.js';
import { isInViewport, isVisible } from '../visibility/visibility.js';
import type { Work } from './jobs.js';
import { hasHadInput, native } from './jobs.js';

const BUSY = '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])';
const BUSY_CLASS = /(^|[\s_-])(spinner|loading|loader|skeleton)($|[\s_-])/i;
const MAY_HAVE_BUSY_CLASS = '[class*=spinner i], [class*=load i], [class*=skeleton i]';
let busyText: RegExp | undefined;

function isBusyText(text: string): boolean {
  busyText ??= new RegExp(String.raw`^\s*${pageVocabulary.pattern('busy')}(?:\.{2,3}|…+|。{3})?\s*$`, 'i');
  return busyText.test(text);
}

function mentionsBusy(root: Tree): boolean {
  return pageVocabulary.has(
    'busy',
    (root instanceof Document ? root.documentElement : root)?.textContent ?? '',
  );
}

const firstSeen = new WeakMap<Element, number>();

/** An icon says it in its label. */
const labelOf = (element: Element) => element.getAttribute('aria-label') ?? element.getAttribute('alt') ?? '';
const wordsOf = (element: Element) => (isBusyText(labelOf(element)) ? labelOf(element) : element.textContent);

function isRecordState(element: Element): boolean {
  const isControl = element.closest('button, [role=button], [role=status], [aria-live]') !== null;
  return !isControl && !pageVocabulary.has('pageLoading', wordsOf(element)) && isInRecord(element);
}

export function busySigns(roots: Tree[]): Work[] {
  // This runs at every look at the page, so the browser does the first sifting.
  const select = (selector: string) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const stated = select(BUSY);
  const written = (roots.some(mentionsBusy) ? textNodesUnder(document) : []).flatMap((node) =>
    node.length < 200 && isBusyText(node.data) ? (parentOf(node) ?? []) : [],
  );
  const labelled = select('[aria-label], [alt]').filter((element) => isBusyText(labelOf(element)));
  const worded = [...written, ...labelled].filter((element) => !isRecordState(element));
  const styled = select(MAY_HAVE_BUSY_CLASS).filter((element) =>
    BUSY_CLASS.test(element.getAttribute('class') ?? ''),
  );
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

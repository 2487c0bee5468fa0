// How much each item of a page deserves a place in the digest.
import { escapeRegex } from '../../core/text.js';
import { pageVocabulary } from '../../core/words/index.js';
import { isInViewport } from '../visibility/visibility.js';
import type { Item } from './survey.js';

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
const NOTICES = 'h1, h2, [role=alert], [role=status], [aria-live]';
const FIELDS = /^(input|select|textarea)$/;
const FREE_REPEATS = 3;

/** Finds the task's words by their stems, and Chinese by pairs of characters. */
function patternOf(about: string): RegExp | undefined {
  const lower = about.toLowerCase();
  const inflection = new RegExp(`(?<=.{4})${pageVocabulary.pattern('inflection')}$`);
  const pairs = (lower.match(UNSPACED) ?? []).flatMap((run) =>
    [...run].slice(1).map((char, at) => run[at] + char),
  );
  const words = (lower.replace(UNSPACED, ' ').match(/[\p{L}\p{N}]+/gu) ?? []).filter(
    (word) => !pageVocabulary.is('stopWord', word),
  );
  const stems = words.map((word) =>
    /\d/.test(word) || word.length < 4 ? `${word}(?![a-z\\d])` : word.replace(inflection, ''),
  );
  const terms = [...new Set([...pairs.map(escapeRegex), ...stems.map((stem) => `(?<![a-z\\d])${stem}`)])];
  return terms.length > 0 ? new RegExp(terms.slice(0, 200).join('|'), 'g') : undefined;
}

/** Text nodes side by side would run together in `textContent`. */
function spacedText(element: Element): string {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = '';
  while (walker.nextNode()) text += ` ${walker.currentNode.nodeValue}`;
  return text;
}

/** How much of the task each item mentions. A word counts for more the fewer items have it. */
export function relevance(items: Item[], about: string): number[] {
  const pattern = patternOf(about);
  if (!pattern) return items.map(() => 0);
  const termsIn = (text: string) => new Set(text.toLowerCase().match(pattern));
  const own = items.map(({ text }) => termsIn(text));
  const counts = new Map<string, number>();
  for (const terms of own) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const weigh = (terms: Iterable<string>) =>
    [...terms].reduce((sum, term) => sum + Math.log(1 + items.length / (counts.get(term) ?? 1)), 0);

  const ofRows = new Map<Element, number>();
  const weighRow = (row: Element) => {
    if (!ofRows.has(row)) ofRows.set(row, weigh(termsIn(spacedText(row))));
    return ofRows.get(row) ?? 0;
  };
  const weights = items.map(({ nodes, row, element }, index) => {
    const weight = weigh(own[index] ?? []);
    // A card that is made of plain boxes is a row too.
    const parent = element.parentElement;
    const card =
      row ?? (!nodes && parent && parent.childElementCount < 12 && parent.textContent.length < 300 && parent);
    return nodes ? weight / 2 : weight + (card ? weighRow(card) / 2 : 0);
  });
  // Items that weigh the same mention the same words, and fifty of them must not crowd out the search box.
  const alike = new Map<number, number>();
  return weights.map((weight) => {
    const earlier = alike.get(weight) ?? 0;
    alike.set(weight, earlier + 1);
    return weight / (1 + earlier / FREE_REPEATS);
  });
}

/** What makes an item worth showing whatever the task is. */
export function prominence(items: Item[]): number[] {
  const repeats = new Map<string, number>();
  return items.map(({ element, nodes, text, isChrome }) => {
    const earlier = repeats.get(text) ?? 0;
    repeats.set(text, earlier + 1);
    const isField = FIELDS.test(element.localName);
    const kind = nodes ? (element.matches(NOTICES) ? 5 : 0) : isField ? 5 : element.localName === 'a' ? 1 : 3;
    const repetition = Math.min(5, Math.max(0, earlier - FREE_REPEATS) / 2);
    return kind + (isInViewport(element) ? 1.5 : 0) - (isChrome ? 0.5 : 0) - repetition;
  });
}

// What a crawl reads from each page.
import { keepNth, type Target, type TargetEntry } from '../../core/target.js';
import { closest, selectAll } from '../dom/tree.js';
import { matchEntry, select } from '../targets/match.js';
import { attributeOf } from './html.js';

const LINK = 'a[href], area[href]';

/** A selector finds hidden links too: a closed menu leads to pages like an open one. */
function elementsOf(entry: TargetEntry): Element[] {
  const { by, value, within, has, matches, nth } = entry;
  const isPlain = (by === 'css' || by === 'xpath') && !within && has === undefined && matches === undefined;
  return keepNth(isPlain ? select(document, by, value) : matchEntry(entry, 'attribute').elements, nth);
}

/** The link that the element is or is in, or else those inside it. */
function linksAt(element: Element): Element[] {
  const link = element.hasAttribute('href') ? element : closest(element, (each) => each.matches(LINK));
  return link ? [link] : selectAll(element, LINK);
}

/** The addresses that the first entry with any links leads to. Without a target, those of all links. */
export function links(target?: Target): string[] {
  const chain = target?.map((entry) => elementsOf(entry).flatMap(linksAt)) ?? [selectAll(document, LINK)];
  const pages = chain.find(({ length }) => length > 0)?.filter((link) => !link.hasAttribute('download'));
  return [...new Set(pages?.flatMap((link) => attributeOf(link, 'href') || []))];
}

/** Enough to tell two pages apart whose addresses are almost the same. */
export function contents(): { type: string; shown: string } {
  const images = [...document.images].map((image) => image.getAttribute('src'));
  return {
    type: document.contentType,
    // biome-ignore lint/performance/useDomNodeTextContent: two views of one page may differ only in what is hidden.
    shown: [document.title, document.body?.innerText, ...images].join('\n').trim(),
  };
}

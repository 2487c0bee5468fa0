// Walks a sitemap index.
import type { ErrandResults } from '../../core/crawl.js';
import { formatCount } from '../../core/text.js';
import { pageKey } from './addresses.js';

const MAX_LEVELS = 5;
const MAX_FILES = 1000;

type Sitemap = ErrandResults['sitemap'];

interface Walk {
  /** Undefined, with the problem reported, if it cannot be had. */
  fetch(url: string): Promise<Sitemap | undefined>;
  mayFetch(url: string): boolean;
  onProblem(message: string): void;
}

/** Each sitemap once, however often indexes name it. */
export async function* sitemapsFrom(first: string, walk: Walk): AsyncGenerator<Sitemap & { url: string }> {
  const files = new Map([[pageKey(first), { url: first, level: 1 }]]);
  for (const { url, level } of files.values()) {
    const sitemap = await walk.fetch(url);
    if (!sitemap) continue;
    yield { ...sitemap, url };
    for (const child of sitemap.isIndex ? sitemap.urls : []) {
      if (files.has(pageKey(child))) continue;
      if (level === MAX_LEVELS)
        return walk.onProblem(
          `The sitemap ${child} is nested deeper than the limit of ${MAX_LEVELS} levels.`,
        );
      if (files.size === MAX_FILES)
        return walk.onProblem(`${first} leads to more than the limit of ${formatCount(MAX_FILES)} sitemaps.`);
      if (walk.mayFetch(child)) files.set(pageKey(child), { url: child, level: level + 1 });
      else walk.onProblem(`The sitemap ${child} is on another host, which \`match\` does not name.`);
    }
  }
}

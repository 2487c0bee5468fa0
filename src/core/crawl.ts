import type { Position } from './source.js';
import type { Target } from './target.js';
import type { Template } from './values/template.js';

/** How many pages `follow` takes when the spec does not say. */
export const DEFAULT_MAX_PAGES = 10_000;
/** How many addresses one crawl keeps track of, tasks or not. */
export const MAX_ADDRESSES = 1_000_000;

/** Where a spec's pages come from: `follow`, a sitemap, or both. Each page is a row with one column, `url`. */
export interface Crawl {
  at: Position;
  /** The first page, or the sitemap. */
  start: Template;
  isSitemap: boolean;
  /** Absent if links are not followed. Without `links`, all of them are. */
  follow?: { links?: Target };
  match: Template[];
  depth?: number;
  max?: number;
  obeysRobots: boolean;
}

export interface FoundPage {
  url: string;
  /** How many links lead to it from the first page. */
  depth: number;
  /** The page or sitemap that led to it. */
  from?: string;
}

/** What a task tells its run about its page. The addresses are sealed. */
export type PageNews =
  /** The tab is about to be redirected there. */
  | { type: 'redirect'; url: string }
  /** The address gives a download, or something else that is no web page. */
  | { type: 'file' }
  /** `movedTo` is set after a redirect. `print` is the same for two spellings of an address that show the same. */
  | { type: 'arrival'; movedTo?: string; print?: string }
  /** `withheld` are the masked addresses of links that hold a token. */
  | { type: 'links'; urls: string[]; withheld: string[] };

/** What a run asks of a worker, which has the secrets and can reach the site. A redirect stays on `hosts`. */
export type Errand = { type: 'start' } | { type: 'robots' | 'sitemap'; url: string; hosts?: string[] };

export interface ErrandResults {
  start: { url: string; match: string[] };
  robots: { text: string };
  sitemap: { isIndex: boolean; urls: string[]; unusable: string[] };
}

// How long a crawl waits.

/** A sitemap may have 20 MB, and many sites make it only when it is asked for. */
export const SITEMAP_MS = 60_000;
/** With a longer Crawl-delay, a crawl would look as if it hung. */
export const MAX_CRAWL_DELAY_MS = 15 * 60_000;
/** Links are read before the spec's own steps, which may have a `wait` for a page that never settles. */
export const LINKS_SETTLE_MS = 5000;

// The addresses that a crawl met and did not make tasks of, as its report says them.
import { type Crawl, DEFAULT_MAX_PAGES, MAX_ADDRESSES } from '../../core/crawl.js';
import { clip, counted, formatCount } from '../../core/text.js';
import { ENDLESS } from './addresses.js';

const REASONS = {
  max: ({ max }: Crawl) => `it reached its \`max\` of ${counted(max ?? DEFAULT_MAX_PAGES, 'page')}`,
  depth: ({ depth }: Crawl) => `it reached its \`depth\` of ${depth}`,
  full: () => `it keeps track of at most ${formatCount(MAX_ADDRESSES)} addresses`,
  disallowed: () => 'disallowed by robots.txt',
  unknown: () => 'robots.txt has given no permission. For a site of your own, write `robots: ignore`',
  endless: () => `part of a link loop, with ${ENDLESS}`,
  file: () => 'a download or another file, and no web page',
  away: () => 'redirected to another host, or outside `match`',
  foreign: () => 'listed in the sitemap, but on another host, which `match` does not name',
  unusable: () => 'listed in the sitemap, but no web address',
  withheld: () => 'a link that signs out, or that has a token or password, which must not be stored',
};

export type Reason = keyof typeof REASONS;

export class LeftOut {
  private readonly tallies = new Map<Reason, { count: number; example: string }>();

  constructor(private readonly crawl: Crawl) {}

  add(reason: Reason, example: string): void {
    const tally = this.tallies.get(reason) ?? { count: 0, example };
    tally.count++;
    this.tallies.set(reason, tally);
  }

  *sentences(): Generator<{ reason: Reason; text: string }> {
    for (const [reason, { count, example }] of this.tallies) {
      const which = count > 1 ? `${formatCount(count)} addresses, such as ${clip(example)}` : clip(example);
      yield { reason, text: `left out ${which}: ${REASONS[reason](this.crawl)}.` };
    }
  }
}

// Which pages a crawl has found, and which task does each. Every change is on disk before it takes effect.
import { type Crawl, type FoundPage, MAX_ADDRESSES } from '../../core/crawl.js';
import { hash } from '../../lock/hash.js';
import { DiskQueue } from '../pool/disk-queue.js';
import { pageKey } from './addresses.js';
import type { LeftOut } from './left-out.js';
import { appendPages, type PageEntry, readPages } from './page-log.js';

/** A hash is a slice of a longer text, which V8 keeps for as long as the slice. A copy takes a third of that. */
export const keptHash = (value: unknown) => Buffer.from(hash(value, 16)).toString();

/** Addresses wait on disk. Only these hashes stay in memory. */
export const keyOf = (url: string) => keptHash(pageKey(url));

export class Frontier {
  /** Whether any page has had links, wherever they led. */
  hasSeenLinks = false;
  private readonly depths = new Map<string, number>();
  /** Those that have a task, done or not. */
  private readonly taken = new Set<string>();
  private readonly dropped = new Set<string>();
  /** The page whose task does a redirect's target, or a fingerprint. */
  private readonly owners = new Map<string, string>();
  private readonly waiting = new DiskQueue<FoundPage>();
  private readonly tooDeep = new DiskQueue<FoundPage>();

  constructor(
    private readonly crawl: Crawl,
    private readonly file: string,
    private readonly leftOut: LeftOut,
  ) {}

  get taskCount(): number {
    return this.taken.size;
  }

  get foundCount(): number {
    return this.depths.size;
  }

  async replay(): Promise<void> {
    for await (const entry of readPages(this.file)) this.apply(entry);
  }

  add(pages: FoundPage[]): void {
    const fresh = new Map<string, PageEntry>();
    for (const page of pages) {
      const key = keyOf(page.url);
      const known = this.depths.get(key);
      // A page that was too deep may be met again by a shorter way.
      const isNews = known === undefined || (this.isTooDeep(known) && !this.isTooDeep(page.depth));
      if (!isNews || fresh.has(key)) continue;
      if (this.depths.size + fresh.size < MAX_ADDRESSES) fresh.set(key, { type: 'found', ...page });
      else this.leftOut.add('full', page.url);
    }
    this.record([...fresh.values()]);
  }

  noteLinksOn(url: string): void {
    if (!this.hasSeenLinks) this.record([{ type: 'linked', url }]);
  }

  /** The next page that nothing has been decided about. */
  next(): FoundPage | undefined {
    for (let page = this.waiting.shift(); page; page = this.waiting.shift())
      if (this.isOpen(keyOf(page.url))) return page;
    return undefined;
  }

  take(url: string): void {
    this.taken.add(keyOf(url));
  }

  /** Gives the page under `key` to the task of `url`. False if another task has it. */
  claim(url: string, key: string): boolean {
    const owner = this.owners.get(key) ?? (this.taken.has(key) ? key : undefined);
    if (owner !== undefined && this.taken.has(owner)) return owner === keyOf(url);
    this.record([{ type: 'claimed', url, key }]);
    return true;
  }

  drop(url: string, reason: (PageEntry & { type: 'dropped' })['reason']): void {
    this.record([{ type: 'dropped', url, reason }]);
  }

  isDropped(url: string): boolean {
    return this.dropped.has(keyOf(url));
  }

  /** Counts the pages that never got their turn. */
  finish(): void {
    for (let page = this.next(); page; page = this.next()) this.leftOut.add('max', page.url);
    for (let page = this.tooDeep.shift(); page; page = this.tooDeep.shift()) {
      const key = keyOf(page.url);
      if (this.isOpen(key) && this.isTooDeep(this.depths.get(key) ?? 0)) this.leftOut.add('depth', page.url);
    }
  }

  close(): void {
    this.waiting.close();
    this.tooDeep.close();
  }

  private isOpen(key: string): boolean {
    return !this.dropped.has(key) && !this.owners.has(key) && !this.taken.has(key);
  }

  private isTooDeep(depth: number): boolean {
    return depth > (this.crawl.depth ?? depth);
  }

  private record(entries: PageEntry[]): void {
    appendPages(this.file, entries);
    for (const entry of entries) this.apply(entry);
  }

  private apply(entry: PageEntry): void {
    const key = keyOf(entry.url);
    if (entry.type === 'found') {
      this.depths.set(key, entry.depth);
      (this.isTooDeep(entry.depth) ? this.tooDeep : this.waiting).push(entry);
    } else if (entry.type === 'claimed') this.owners.set(entry.key, key);
    else if (entry.type === 'linked') this.hasSeenLinks = true;
    else {
      this.dropped.add(key);
      this.taken.delete(key);
      if (entry.reason !== 'twin') this.leftOut.add(entry.reason, entry.url);
    }
  }
}

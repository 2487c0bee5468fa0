// The run's side of a crawl: it turns what tasks find into more tasks.
import { setTimeout as delay } from 'node:timers/promises';
import {
  type Crawl,
  DEFAULT_MAX_PAGES,
  type Errand,
  type ErrandResults,
  type FoundPage,
  MAX_ADDRESSES,
  type PageNews,
} from '../../core/crawl.js';
import { hostOf } from '../../core/hosts.js';
import type { Settings } from '../../core/settings.js';
import { describeTarget } from '../../core/target.js';
import { formatDuration } from '../../core/values/duration.js';
import type { Journal } from '../folder/journal.js';
import type { Backlog } from '../pool/backlog.js';
import { DiskQueue } from '../pool/disk-queue.js';
import type { SpecQueue } from '../pool/spec-queue.js';
import type { Attempt } from '../task/types.js';
import { isEndless, namesFile } from './addresses.js';
import { Bounds } from './bounds.js';
import { Frontier, keptHash, keyOf } from './frontier.js';
import { LeftOut, type Reason } from './left-out.js';
import { pageLogOf } from './page-log.js';
import { Robots } from './robots.js';
import { Seal } from './seal.js';
import { sitemapsFrom } from './sitemaps.js';

const MAX_PROBLEMS_SHOWN = 10;

export interface CrawlContext {
  dir: string;
  settings: Settings;
  journal: Journal;
  signal: AbortSignal;
  send(errand: Errand): Promise<Attempt>;
  warn(message: string): Promise<void>;
}

export class Crawler {
  readonly backlog: Backlog = { todo: new DiskQueue(), interrupted: [], done: 0 };
  private readonly leftOut: LeftOut;
  private readonly frontier: Frontier;
  private readonly robots: Robots;
  private readonly seal: Seal;
  /** Why pages may be missing. */
  private readonly problems: string[] = [];
  /** For each page that was stopped at a redirect: the address whose robots.txt has to be read first. */
  private readonly unread = new Map<string, string>();
  /** Every page may have the same link to sign out. */
  private readonly withheld = new Set<string>();
  private bounds?: Bounds;
  private deepest = 0;
  private admitting: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly crawl: Crawl,
    private readonly queue: SpecQueue,
    private readonly context: CrawlContext,
  ) {
    this.leftOut = new LeftOut(crawl);
    this.frontier = new Frontier(crawl, pageLogOf(context.dir, queue.spec.path), this.leftOut);
    this.seal = new Seal(queue, context.settings);
    this.robots = new Robots(crawl.obeysRobots, {
      fetch: async (url) => (await this.send({ type: 'robots', url }))?.text,
      onProblem: (message) => this.problems.push(message),
      onDelay: async (url, ms) => {
        if (queue.slowTo(ms))
          await context.warn(
            `${queue.spec.path} opens one page every ${formatDuration(ms)}, as ${url} asks.`,
          );
      },
    });
  }

  /** Finds the first pages, and those of the run that is continued. */
  async begin(): Promise<void> {
    await this.frontier.replay();
    const start = await this.send({ type: 'start' });
    if (!start) return;
    const match = start.match.map((pattern) => this.seal.open(pattern));
    this.bounds = new Bounds(start.url, match);
    await this.robots.read(start.url);
    if (this.crawl.isSitemap) await this.readSitemaps(start.url, this.bounds);
    else this.frontier.add([{ url: start.url, depth: 0 }]);
  }

  /** Makes tasks of the pages that were found since the last call. Returns how many of them need a result. */
  admit(): Promise<number> {
    const admitting = this.admitting.then(async () => {
      let count = 0;
      while (this.frontier.taskCount < this.max && !this.context.signal.aborted) {
        const page = this.frontier.next();
        if (!page) break;
        await this.robots.read(page.url);
        const verdict = this.robots.verdict(this.seal.open(page.url));
        if (verdict === 'allowed') count += Number(this.addTask(page));
        else this.leftOut.add(verdict === 'disallowed' ? verdict : 'unknown', page.url);
      }
      return count;
    });
    this.admitting = admitting;
    return admitting;
  }

  /** Whether the page's task goes on. It never waits, because on a queue the task may hold the only worker. */
  hear(page: FoundPage, news: PageNews): boolean {
    if (news.type === 'links') {
      this.frontier.noteLinksOn(page.url);
      for (const url of news.withheld) {
        if (!this.bounds?.has(url) || this.withheld.has(keyOf(url))) continue;
        this.withheld.add(keyOf(url));
        this.leftOut.add('withheld', url);
      }
      this.offer(news.urls, { depth: page.depth + 1, from: page.url });
      return true;
    }
    const reason = this.whyNotOwn(page, news);
    if (reason && reason !== 'unread') this.frontier.drop(page.url, reason);
    return reason === undefined;
  }

  /** Undefined if the address proved to be no page of its own. */
  async attempt(page: FoundPage, once: () => Promise<Attempt>): Promise<Attempt | undefined> {
    for (;;) {
      const attempt = await once();
      const unread = this.unread.get(page.url);
      if (!unread) return this.frontier.isDropped(page.url) ? undefined : attempt;
      this.unread.delete(page.url);
      await this.robots.read(unread);
    }
  }

  /** After the last task. Returns why the crawl is not to be trusted as complete, if it is not. */
  async finish(): Promise<string | undefined> {
    const { crawl, frontier, problems, queue, context } = this;
    frontier.finish();
    const isCutUnasked = (reason: Reason) =>
      reason === 'unknown' || reason === 'full' || (reason === 'max' && crawl.max === undefined);
    const notes = [...this.leftOut.sentences()];
    for (const { reason, text } of notes) {
      const advice = reason === 'max' ? ' If its links are endless, narrow `match`. If not, set `max`.' : '';
      if (isCutUnasked(reason)) problems.push(`The crawl ${text}${advice}`);
      else await context.warn(`${queue.spec.path} ${text}`);
    }
    const isCutAsAsked = notes.some(({ reason }) => reason === 'max' || reason === 'depth');
    if (problems.length === 0 && !isCutAsAsked) problems.push(...this.whyEmpty(notes));
    const more = problems.length - MAX_PROBLEMS_SHOWN;
    return (
      [...problems.slice(0, MAX_PROBLEMS_SHOWN), ...(more > 0 ? [`And ${more} more.`] : [])].join('\n') ||
      undefined
    );
  }

  close(): void {
    this.frontier.close();
  }

  private get max(): number {
    return this.crawl.max ?? (this.crawl.follow ? DEFAULT_MAX_PAGES : MAX_ADDRESSES);
  }

  private whyEmpty(notes: { text: string }[]): string[] {
    const { crawl, frontier, context, queue } = this;
    const causes = notes.map(({ text }) => `It ${text}`);
    if (frontier.taskCount === 0)
      return [
        crawl.isSitemap ? 'The sitemap gave no page to open.' : 'The crawl has no first page.',
        ...causes,
      ];
    // Pages that could not be read say more by themselves. One that only failed its checks may pass a recheck.
    if (!crawl.follow || !context.journal.totals.withData.has(queue.spec.path)) return [];
    const { links } = crawl.follow;
    if (!frontier.hasSeenLinks)
      return [`\`follow\` found no link${links ? ` at ${describeTarget(links)}` : ''}.`];
    if (crawl.isSitemap || frontier.taskCount > 1) return [];
    const wanted = `another page on ${this.bounds?.home}${crawl.match.length > 0 ? ' that `match` takes' : ''}`;
    return [`\`follow\` found no link to ${wanted}.`, ...causes];
  }

  private whyNotOwn(page: FoundPage, news: Exclude<PageNews, { type: 'links' }>) {
    if (news.type === 'file') return 'file';
    const target = news.type === 'redirect' ? news.url : news.movedTo;
    if (target) {
      const address = this.seal.open(target);
      // A redirect may pass outside `match` on its way, and the first page need not be inside it.
      const needsMatch = news.type === 'arrival' && page.from !== undefined;
      if (!(needsMatch ? this.bounds?.has(address) : this.bounds?.hasHost(address))) return 'away';
      const verdict = this.robots.verdict(address);
      if (verdict === 'unread') this.unread.set(page.url, target);
      if (verdict !== 'allowed') return verdict === 'unread' ? verdict : 'disallowed';
    }
    const keys = news.type === 'arrival' ? [target && keyOf(target), news.print] : [];
    return keys.every((key) => !key || this.frontier.claim(page.url, key)) ? undefined : 'twin';
  }

  private offer(urls: string[], place: Omit<FoundPage, 'url'>): void {
    const isPage = (url: string) => {
      if (!this.bounds?.has(this.seal.open(url)) || namesFile(url)) return false;
      if (isEndless(url)) this.leftOut.add('endless', url);
      return !isEndless(url);
    };
    this.frontier.add(urls.filter(isPage).map((url) => ({ url, ...place })));
  }

  /** False if it has its result already. */
  private addTask({ url, depth, from }: FoundPage): boolean {
    const { backlog, queue } = this;
    const { journal } = this.context;
    const { spec } = queue;
    const key = keyOf(url);
    this.frontier.take(url);
    const id = journal.addRow(spec, { name: keptHash([spec.path, key]), key });
    if (journal.isDone(id)) return false;
    const pending = { id, row: { url }, page: { url, depth, from } };
    if (journal.isMarked(id) && !spec.pacing.repeatable) {
      backlog.interrupted.push(pending);
      return true;
    }
    // A page's depth is its shortest way only if the levels are done in turn.
    if (this.crawl.depth !== undefined && depth > this.deepest) queue.waitHere();
    this.deepest = Math.max(this.deepest, depth);
    backlog.todo.push(pending);
    return true;
  }

  private async readSitemaps(first: string, bounds: Bounds): Promise<void> {
    const { signal } = this.context;
    if (this.robots.verdict(first) === 'unknown') return this.leftOut.add('unknown', first);
    const fetch = async (url: string) => {
      // A few pages of a large site should not take all its sitemaps.
      if (url !== first && this.frontier.foundCount > this.max) return void this.leftOut.add('max', url);
      if (url !== first) await delay(this.queue.interval, undefined, { signal }).catch(() => {});
      if (signal.aborted) return undefined;
      return this.send({ type: 'sitemap', url, hosts: [bounds.home, hostOf(url)] });
    };
    const onProblem = (message: string) => void this.problems.push(message);
    const walk = { fetch, onProblem, mayFetch: (url: string) => bounds.hasHost(url) };
    for await (const { url, isIndex, urls, unusable } of sitemapsFrom(first, walk)) {
      for (const entry of unusable) this.leftOut.add('unusable', entry);
      if (isIndex) continue;
      for (const page of urls) if (!bounds.hasHost(page)) this.leftOut.add('foreign', page);
      this.offer(urls, { depth: 0, from: url });
    }
  }

  private async send<E extends Errand>(errand: E): Promise<ErrandResults[E['type']] | undefined> {
    const { result, fetched } = await this.context.send(errand);
    if (!fetched) this.problems.push(result.error?.message ?? result.reason ?? 'A worker gave no answer.');
    return fetched as ErrandResults[E['type']] | undefined;
  }
}

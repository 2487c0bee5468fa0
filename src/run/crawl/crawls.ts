// Joins a run's crawls to its pool.
import type { Crawl, Errand, FoundPage } from '../../core/crawl.js';
import { TaskError } from '../../core/errors.js';
import type { Reporter } from '../../core/events.js';
import type { TaskResult } from '../../core/results.js';
import { singleTaskId } from '../folder/task-identity.js';
import type { SpecQueue } from '../pool/spec-queue.js';
import type { AttemptControl, Runner } from '../task/attempt.js';
import type { Attempt, Task } from '../task/types.js';
import { errorResult, skippedResult } from '../task/unrun-results.js';
import type { CrawlContext, Crawler } from './crawler.js';

interface Pool extends Omit<CrawlContext, 'send' | 'warn'> {
  runner: Runner;
  reporter: Reporter;
  reasonToSkip(queue: SpecQueue): string | undefined;
  end(result: TaskResult): Promise<void>;
  reportInterrupted(queue: SpecQueue): Promise<void>;
}

/** Stands for the crawl as a whole. */
const wholeOf = ({ spec, lock }: SpecQueue): Task => ({ id: singleTaskId(spec), spec, lock });

export class Crawls {
  private readonly crawlers = new Map<SpecQueue, Crawler>();

  constructor(private readonly pool: Pool) {}

  /** `isOurs` is false if the crawl belongs to another shard. */
  async open(queue: SpecQueue, crawl: Crawl, isOurs: boolean): Promise<void> {
    const { pool } = this;
    if (!isOurs) {
      queue.backlog = { todo: [], interrupted: [], done: 0 };
      return;
    }
    const { Crawler } = await import('./crawler.js');
    const crawler = new Crawler(crawl, queue, {
      ...pool,
      send: (errand) => this.send(queue, errand),
      warn: async (message) => pool.reporter.onEvent({ type: 'run.warned', message }),
    });
    this.crawlers.set(queue, crawler);
    queue.backlog = crawler.backlog;
    if (pool.reasonToSkip(queue)) return;
    await crawler.begin();
    await this.admit(queue, crawler);
  }

  /** One attempt at any task. Undefined if it was a crawl's, and its address proved to be no new page. */
  async attempt(queue: SpecQueue, task: Task, control: AttemptControl): Promise<Attempt | undefined> {
    const { runner, reporter } = this.pool;
    const [crawler, page] = [this.crawlers.get(queue), task.page];
    if (!crawler || !page) return runner.attempt(task, control);
    const attempt = await crawler.attempt(page, () =>
      runner.attempt(task, { ...control, tell: async (news) => crawler.hear(page, news) }),
    );
    if (!attempt) await reporter.onEvent({ type: 'task.dropped', taskId: task.id });
    await this.admit(queue, crawler);
    if (attempt) nameFinder(attempt.result, page);
    return attempt;
  }

  /** A crawl that may lack pages gets one more task, which does not pass. A resume judges it again. */
  async finish(queue: SpecQueue): Promise<void> {
    const crawler = this.crawlers.get(queue);
    if (!crawler) return;
    const { settings, reporter } = this.pool;
    const [reason, task] = [this.pool.reasonToSkip(queue), wholeOf(queue)];
    // Even with no page left to skip, a stopped crawl must show that it is unfinished.
    const problems = reason ?? (await crawler.finish());
    if (!problems) return;
    const error = new TaskError('CHECK_ERROR', problems, { at: queue.spec.crawl?.at });
    await reporter.onEvent({ type: 'run.grew', tasks: 1, isCrawl: true });
    await this.pool.end(reason ? skippedResult(task, settings, reason) : errorResult(task, settings, error));
  }

  close(): void {
    for (const crawler of this.crawlers.values()) crawler.close();
  }

  private async admit(queue: SpecQueue, crawler: Crawler): Promise<void> {
    const tasks = await crawler.admit();
    if (tasks > 0) await this.pool.reporter.onEvent({ type: 'run.grew', tasks, isCrawl: true });
    await this.pool.reportInterrupted(queue);
  }

  private send(queue: SpecQueue, errand: Errand): Promise<Attempt> {
    const control: AttemptControl = {
      async start() {},
      async mark() {},
      reasonToSkip: () => this.pool.reasonToSkip(queue),
      isPaused: () => false,
    };
    return this.pool.runner.attempt({ ...wholeOf(queue), errand }, control);
  }
}

/** A broken link is mended on the page that has it. */
function nameFinder({ error }: TaskResult, { from, depth }: FoundPage): void {
  if (!error || !from || !['HTTP_ERROR', 'UNREACHABLE', 'LOGIN_FAILED'].includes(error.code)) return;
  error.message += `\nThis page is ${depth === 0 ? 'listed in' : 'linked from'} ${from}`;
}

import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { TaskError, UsageError } from '../../core/errors.js';
import type { Reporter } from '../../core/events.js';
import { repeatOf } from '../../core/repeats.js';
import type { TaskResult } from '../../core/results.js';
import type { Settings } from '../../core/settings.js';
import { counted } from '../../core/text.js';
import { formatDuration } from '../../core/values/duration.js';
import { INTERIM_REPORTS_MS } from '../../core/waits/run.js';
import { Crawls } from '../crawl/crawls.js';
import type { Journal } from '../folder/journal.js';
import type { RunPlan } from '../folder/run-inputs.js';
import type { AttemptControl, Runner } from '../task/attempt.js';
import type { Attempt } from '../task/types.js';
import { errorResult, skippedResult } from '../task/unrun-results.js';
import { backlogOf, rowProviderOf, shardFilter, singleTaskOf, taskListOf } from './backlog.js';
import { LockSaver } from './lock-saver.js';
import { resultOf, shouldRetry, stopReasonAfter, withHistory } from './retry.js';
import { schedule, type TaskHandler } from './scheduler.js';
import type { Job, SpecQueue } from './spec-queue.js';

export interface SupervisorContext {
  dir: string;
  settings: Settings;
  queues: SpecQueue[];
  plan: RunPlan;
  journal: Journal;
  runner: Runner;
  reporter: Reporter;
  signal: AbortSignal;
  /** Runs the tasks between `setup` and `teardown`. */
  withHooks(work: () => Promise<void>): Promise<void>;
}

const KILLED_WHILE_ACTING =
  'The run was killed after this task had begun to act, so it may or may not have been done. It is not done again unless the spec says `repeatable: true`.';

/** Runs, retries or skips each task, so that it ends with exactly one result. */
export class Supervisor implements TaskHandler {
  private readonly locks?: LockSaver;
  private readonly crawls: Crawls;

  constructor(private readonly context: SupervisorContext) {
    if (!context.settings.frozen) this.locks = new LockSaver((message) => this.warn(message));
    this.crawls = new Crawls({
      ...context,
      reasonToSkip: (queue) => this.reasonToSkip(queue),
      end: (result) => this.end(result),
      reportInterrupted: (queue) => this.reportInterrupted(queue),
    });
  }

  async work(): Promise<void> {
    const { queues, dir, settings, signal, runner, withHooks } = this.context;
    try {
      for (const queue of queues) await this.reportInterrupted(queue);
      const work = withHooks(() => schedule(queues, this, signal, runner.workers));
      await withInterimReports(work, { dir, junit: settings.junit }, signal);
    } finally {
      this.crawls.close();
      for (const queue of queues) await this.locks?.save(queue);
    }
  }

  async open(queue: SpecQueue): Promise<void> {
    const { queues, plan, journal, settings, dir, reporter } = this.context;
    const { spec, lock } = queue;
    const specs = queues.map((each) => each.spec);
    if (spec.crawl)
      return this.crawls.open(queue, spec.crawl, shardFilter(spec, specs, plan)(singleTaskOf(spec)));
    const provider = queues.find((each) => each.spec === rowProviderOf(spec, specs));
    if (!provider?.isDone) return;
    const isOurs = shardFilter(spec, specs, plan);
    try {
      queue.backlog = backlogOf(spec, await taskListOf(spec, settings.repeatEach, dir), isOurs, journal);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      queue.backlog = { todo: [], interrupted: [], done: 0 };
      const single = singleTaskOf(spec);
      const task = { id: single.name, spec, lock };
      if (!isOurs(single) || journal.isDone(task.id)) return;
      await reporter.onEvent({ type: 'run.grew', tasks: 1 });
      const hasData = journal.totals.withPasses.has(provider.spec.path);
      return this.end(
        hasData
          ? errorResult(task, settings, new TaskError('BAD_VALUE', error.message, { at: spec.rows?.at }))
          : skippedResult(task, settings, `Its rows come from ${provider.spec.path}, which did not pass.`),
      );
    }
    await reporter.onEvent({ type: 'run.grew', tasks: queue.pendingCount });
    await this.reportInterrupted(queue);
  }

  close(queue: SpecQueue): Promise<void> {
    return this.crawls.finish(queue);
  }

  reasonToSkip(queue: SpecQueue): string | undefined {
    const { signal, settings, journal } = this.context;
    if (signal.aborted) return 'The run was interrupted.';
    if (settings.bail && journal.totals.hasFailures)
      return 'An earlier task did not pass, and --bail is set.';
    return queue.stopped;
  }

  skip({ task, failures }: Job, reason: string): Promise<void> {
    const last = failures.at(-1);
    if (last) return this.end(resultOf(failures.slice(0, -1), last));
    return this.end(skippedResult(task, this.context.settings, reason));
  }

  async dropRemaining(queue: SpecQueue): Promise<void> {
    const left = queue.dropRemaining();
    if (left > 0)
      await this.warn(
        `${queue.spec.path} has ${counted(left, 'more row')} to go. The reports count them, and --resume runs them.`,
      );
  }

  async run(queue: SpecQueue, job: Job, start: () => Promise<void>): Promise<void> {
    const { journal, reporter } = this.context;
    const { task, failures } = job;
    const control: AttemptControl = {
      start,
      mark: async () => journal.mark(task.id),
      reasonToSkip: () => this.reasonToSkip(queue),
      isPaused: () => queue.isPaused,
    };
    const used = journal.retriesOf(task.id).length;
    const attempt = await this.crawls.attempt(
      queue,
      { ...task, attempt: used + failures.length + 1 },
      control,
    );
    if (!attempt) return;
    const { result, retryAfter = 0, isLost } = attempt;
    if (result.reason) return this.skip(job, result.reason);
    await this.stop(queue, stopReasonAfter(attempt));
    await this.pause(queue, attempt);

    if (result.error && !this.reasonToSkip(queue) && shouldRetry(job, attempt, journal)) {
      const wait = isLost ? 0 : Math.max(retryAfter, queue.spec.pacing.retries.delay);
      await reporter.onEvent({ type: 'task.retried', taskId: task.id, error: result.error, wait });
      const lostWorkers = job.lostWorkers + (isLost ? 1 : 0);
      return queue.retry({
        task,
        failures: [...failures, result],
        lostWorkers,
        due: performance.now() + wait,
      });
    }
    if (result.status === 'passed' && (result.model.calls > 0 || result.healed))
      await this.locks?.saveSoon(queue);
    await this.end(resultOf(failures, result));
    await this.stop(queue, queue.countUnreachable(result));
  }

  private async reportInterrupted({ backlog, spec, lock }: SpecQueue): Promise<void> {
    const error = new TaskError('INTERRUPTED', KILLED_WHILE_ACTING, { at: spec.at });
    for (const task of backlog?.interrupted.splice(0) ?? [])
      await this.end(errorResult({ ...task, spec, lock }, this.context.settings, error));
  }

  private async pause(queue: SpecQueue, { retryAfter }: Attempt): Promise<void> {
    if (!retryAfter || queue.stopped) return;
    const isNew = queue.pause(performance.now() + retryAfter);
    if (isNew && queue.backlog?.todo.length)
      await this.warn(
        `${queue.spec.path} waits ${formatDuration(retryAfter)}, as the site asked with Retry-After.`,
      );
  }

  private async stop(queue: SpecQueue, reason: string | undefined): Promise<void> {
    if (!reason || queue.stopped) return;
    queue.stopped = `The spec was stopped: ${reason}.`;
    if (queue.backlog?.todo.length)
      await this.warn(
        `${queue.spec.path} was stopped: ${reason}. Once that is fixed, run the rest with --resume.`,
      );
  }

  private async end(ended: TaskResult): Promise<void> {
    const { journal, reporter, settings } = this.context;
    const result = withHistory(
      settings.repeatEach ? { ...ended, repeat: repeatOf(ended.id) } : ended,
      journal,
    );
    journal.end(result);
    await reporter.onEvent({ type: 'task.ended', result });
  }

  private async warn(message: string): Promise<void> {
    await this.context.reporter.onEvent({ type: 'run.warned', message });
  }
}

/**
 * An interrupted run waits for its tasks' clean-up, and may be killed for it. So if `work` is slow to end after
 * `signal`, the reports are written as they stand.
 */
async function withInterimReports(
  work: Promise<void>,
  { dir, junit }: { dir: string; junit?: string },
  signal: AbortSignal,
): Promise<void> {
  const ended = new AbortController();
  const write = async () => {
    if (!signal.aborted) await once(signal, 'abort', { signal: ended.signal });
    await delay(INTERIM_REPORTS_MS, undefined, { signal: ended.signal });
    await (await import('../../report/build-reports.js')).buildReports(dir, { junit });
  };
  // The final reports run into the same error, and report it.
  const written = write().catch(() => {});
  try {
    await work;
  } finally {
    ended.abort();
    await written;
  }
}

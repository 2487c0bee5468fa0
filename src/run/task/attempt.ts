// One attempt at a task, with what the pool needs to decide what comes next.

import { adviceOnDenials } from '../../browser/context/denied-permissions.js';
import { watchRetryAfter } from '../../browser/requests/retry-after.js';
import { whyNot } from '../../checks/evaluate.js';
import type { PageNews } from '../../core/crawl.js';
import { Deadline } from '../../core/deadline.js';
import { EnvironmentError } from '../../core/errors.js';
import type { TaskResult } from '../../core/results.js';
import { Seal } from '../crawl/seal.js';
import { runTask } from './task.js';
import type { Attempt, RunContext, Task, TaskWatcher } from './types.js';

/** What an attempt has to ask for, wherever it runs. */
export interface AttemptHooks {
  /** Resolves when the spec's `rate` lets the task begin. */
  start(): Promise<void>;
  /** Resolves once the task is marked on disk. */
  mark(): Promise<void>;
  /** For a page of a crawl. Resolves, once the news is on disk, to whether the task goes on. */
  tell?(news: PageNews): Promise<boolean>;
}

/** The pool's control over an attempt, which on a queue may wait a long time before it begins. */
export interface AttemptControl extends AttemptHooks {
  reasonToSkip(): string | undefined;
  isPaused(): boolean;
}

/** Where attempts run: in this process, or on a queue's workers. */
export interface Runner {
  /** How many tasks it runs at once, where that is known. */
  readonly workers?: number;
  attempt(task: Task, control: AttemptControl): Promise<Attempt>;
}

export async function attempt(task: Task, run: RunContext, hooks: AttemptHooks): Promise<Attempt> {
  const { limits, pacing, crawl } = task.spec;
  if (crawl && task.errand)
    return (await import('../crawl/errand.js')).runErrand(task.errand, crawl, task, run);
  const { when, max } = pacing.retries;
  let mayRetry = !when;
  let askedWait: (() => number | undefined) | undefined;
  let marking: Promise<void> | undefined;
  const watcher: TaskWatcher = {
    onOpen(browser) {
      askedWait = watchRetryAfter(browser.context);
      return hooks.start();
    },
    beforeChange: () => (marking ??= hooks.mark()),
    async onFailure(context) {
      if (!when || (task.attempt ?? 1) > max) return;
      // The task's own time may be what ran out.
      const deadline = new Deadline(limits.step, run.signal);
      const reason = await whyNot(when, { ...context, deadline, noteFallback() {} }).catch((error) => {
        if (error instanceof EnvironmentError) throw error;
        return 'It could not be checked.';
      });
      mayRetry = reason === undefined;
    },
  };
  const savesFewerScreenshots = task.isLaterRow && run.settings.screenshots === 'auto';
  const settings = savesFewerScreenshots
    ? { ...run.settings, screenshots: 'failures' as const }
    : run.settings;
  const result = await runTask(
    { ...task, ...(await visitFor(task, run, hooks)), watcher },
    { ...run, settings },
  );
  if (result.status === 'passed') return { result: unlessUnseenInCi(result, run) };
  if (result.error) result.error.message = [result.error.message, ...adviceOnDenials(result.logs)].join('\n');
  return { result, mayRetry, retryAfter: askedWait?.(), obstacle: obstacleIn(result, run) };
}

async function visitFor(task: Task, run: RunContext, { tell }: AttemptHooks): Promise<Partial<Task>> {
  const { crawl } = task.spec;
  if (!crawl || !task.page || !tell) return {};
  const seal = new Seal(task, run.settings);
  const row = { url: seal.open(task.page.url) };
  const { Visit } = await import('../crawl/visit.js');
  return { row, visit: new Visit(crawl, task.page, row, seal, tell) };
}

/** In CI nobody looks at a new baseline, so the task that wrote one has shown nothing. */
function unlessUnseenInCi(result: TaskResult, { settings: { env } }: RunContext): TaskResult {
  const check = result.steps.flatMap(({ checks = [] }) => checks).find(({ isNewBaseline }) => isNewBaseline);
  if (!check || /^(false|0|)$/i.test(env.CI ?? '')) return result;
  const message = `${check.name}: its baseline was written, which does not pass in CI. Look at it, commit it, and run without --update-snapshots.`;
  return {
    ...result,
    status: 'error',
    error: { code: 'CHECK_ERROR', message, at: check.at, source: check.source },
  };
}

function obstacleIn({ error }: TaskResult, { model }: RunContext): string | undefined {
  if (error?.code === 'LOGIN_LOST') return 'its login was lost';
  return error?.code === 'MODEL_ERROR' && model?.hasOutage ? 'the model refuses every request' : undefined;
}

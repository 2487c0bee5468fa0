// One attempt at a task, with what the pool needs to decide what comes next.

import { adviceOnDenials } from '../../browser/context/denied-permissions.js';
import { watchRetryAfter } from '../../browser/requests/retry-after.js';
import { whyNot } from '../../checks/evaluate.js';
import { Deadline } from '../../core/deadline.js';
import { EnvironmentError } from '../../core/errors.js';
import type { TaskResult } from '../../core/results.js';
import { runTask } from './task.js';
import type { RunContext, Task, TaskWatcher } from './types.js';

/** What an attempt has to ask for, wherever it runs. */
export interface AttemptHooks {
  /** Resolves when the spec's `rate` lets the task begin. */
  start(): Promise<void>;
  /** Resolves once the task is marked on disk. */
  mark(): Promise<void>;
}

/** The pool's control over an attempt, which on a queue may wait a long time before it begins. */
export interface AttemptControl extends AttemptHooks {
  reasonToSkip(): string | undefined;
  isPaused(): boolean;
}

export interface Attempt {
  result: TaskResult;
  /** Whether `retries.when` held, if there is one. */
  mayRetry?: boolean;
  /** The wait that the site asked for with Retry-After, in milliseconds. */
  retryAfter?: number;
  /** Why the spec's other tasks would fail too. */
  obstacle?: string;
  /** Its worker died, so nobody knows how it ended. */
  isLost?: boolean;
}

/** Where attempts run: in this process, or on a queue's workers. */
export interface Runner {
  /** How many tasks it runs at once, where that is known. */
  readonly workers?: number;
  attempt(task: Task, control: AttemptControl): Promise<Attempt>;
}

export async function attempt(task: Task, run: RunContext, hooks: AttemptHooks): Promise<Attempt> {
  const { limits, pacing } = task.spec;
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
  const result = await runTask({ ...task, watcher }, { ...run, settings });
  if (result.status === 'passed') return { result: unlessUnseenInCi(result, run) };
  if (result.error) result.error.message = [result.error.message, ...adviceOnDenials(result.logs)].join('\n');
  return { result, mayRetry, retryAfter: askedWait?.(), obstacle: obstacleIn(result, run) };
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

// One try at a task, with what the pool needs to know to decide what comes next.

import { watchRetryAfter } from '../../browser/requests/retry-after.js';
import { whyNot } from '../../checks/evaluate.js';
import { Deadline } from '../../core/deadline.js';
import { EnvironmentError } from '../../core/errors.js';
import type { TaskResult } from '../../core/results.js';
import { runTask } from './task.js';
import type { RunContext, Task, TaskWatcher } from './types.js';

/** What an attempt has to ask for, wherever it runs. */
export interface Permits {
  /** Resolves when the spec's `rate` lets the task begin. */
  start(): Promise<void>;
  /** Resolves once the task is marked on disk. */
  mark(): Promise<void>;
}

/** The pool's say in an attempt, which on a queue may wait long before it begins. */
export interface Gate extends Permits {
  reasonToSkip(): string | undefined;
  isPaused(): boolean;
}

export interface Attempt {
  result: TaskResult;
  /** Whether `retries.when` held, if there is one. */
  mayRetry?: boolean;
  /** How long the site asked to be left alone, in milliseconds. */
  retryAfter?: number;
  /** Why no other task of the spec can do better. */
  obstacle?: string;
  /** Its worker went away, so nothing is known of how it ended. */
  isLost?: boolean;
}

/** Where attempts run: in this process, or on a queue's workers. */
export interface Runner {
  /** How many tasks it runs at once, where that is known. */
  readonly workers?: number;
  attempt(task: Task, gate: Gate): Promise<Attempt>;
}

export async function attempt(task: Task, run: RunContext, permits: Permits): Promise<Attempt> {
  const { limits, pacing } = task.spec;
  const { when, max } = pacing.retries;
  let mayRetry = !when;
  let askedWait: (() => number | undefined) | undefined;
  let marking: Promise<void> | undefined;
  const watcher: TaskWatcher = {
    onOpen(browser) {
      askedWait = watchRetryAfter(browser.context);
      return permits.start();
    },
    beforeChange: () => (marking ??= permits.mark()),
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
  const sparesShots = task.isLaterRow && run.settings.screenshots === 'auto';
  const settings = sparesShots ? { ...run.settings, screenshots: 'failures' as const } : run.settings;
  const result = await runTask({ ...task, watcher }, { ...run, settings });
  if (result.status === 'passed') return { result };
  return { result, mayRetry, retryAfter: askedWait?.(), obstacle: obstacleIn(result, run) };
}

function obstacleIn({ error }: TaskResult, { model }: RunContext): string | undefined {
  if (error?.code === 'LOGIN_LOST') return 'its login was lost';
  return error?.code === 'MODEL_ERROR' && model?.hasOutage ? 'the model refuses every request' : undefined;
}

// Decides what follows an attempt: a retry, the end of the task, or the end of its spec.

import type { TaskResult } from '../../core/results.js';
import { formatDuration } from '../../core/values/duration.js';
import { MAX_RETRY_AFTER_MS } from '../../core/waits/run.js';
import { totalUsage } from '../../report/usage.js';
import { failureScreenshot } from '../../report/wording.js';
import type { Journal } from '../folder/journal.js';
import type { Attempt } from '../task/types.js';
import type { Job } from './spec-queue.js';

/** A task that crashes its workers must not be retried for ever. */
const MAX_LOST_WORKERS = 3;

export function shouldRetry(
  { task, failures, lostWorkers }: Job,
  attempt: Attempt,
  journal: Journal,
): boolean {
  const { retries, repeatable } = task.spec.pacing;
  if (attempt.isLost) return (repeatable || !journal.isMarked(task.id)) && lostWorkers < MAX_LOST_WORKERS;
  const { status, error } = attempt.result;
  if (status === 'passed' || error?.code === 'INTERRUPTED') return false;
  const used = journal.retriesOf(task.id).length + failures.length - lostWorkers;
  return attempt.mayRetry === true && used < retries.max;
}

/** Adds what only the journal knows: that it acted, and its attempts in earlier processes. */
export function withHistory(result: TaskResult, journal: Journal): TaskResult {
  const retried = [...journal.retriesOf(result.id), ...(result.retried ?? [])];
  return {
    ...result,
    ...(journal.isMarked(result.id) && { acted: true }),
    ...(retried.length > 0 && { retried }),
  };
}

/** The last attempt's result, with the earlier ones' reasons, time and cost. */
export function resultOf(earlier: TaskResult[], last: TaskResult): TaskResult {
  const [first] = earlier;
  if (!first) return last;
  const all = [...earlier, last];
  return {
    ...last,
    startedAt: first.startedAt,
    ms: all.reduce((sum, { ms }) => sum + ms, 0),
    model: totalUsage(all.map(({ model }) => model)),
    retried: earlier.flatMap((result) =>
      result.error ? { ...result.error, shot: failureScreenshot(result) } : [],
    ),
  };
}

/** Why the spec's remaining tasks would fail too. */
export function stopReasonAfter({ obstacle, retryAfter = 0 }: Attempt): string | undefined {
  if (retryAfter <= MAX_RETRY_AFTER_MS) return obstacle;
  return `the site asked for a wait of ${formatDuration(retryAfter)}`;
}

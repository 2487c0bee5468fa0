// What follows an attempt: another, the end of the task, or the end of its spec.

import type { TaskResult } from '../../core/results.js';
import { formatDuration } from '../../core/values/duration.js';
import { totalUsage } from '../../report/usage.js';
import { failureShot } from '../../report/wording.js';
import type { Journal } from '../folder/journal.js';
import type { Attempt } from '../task/attempt.js';
import type { Job } from './lane.js';

const UNREACHABLE_IN_A_ROW = 5;
const LONGEST_RETRY_AFTER = 15 * 60_000;
/** A task that keeps taking its workers down with it must not go round for ever. */
const MOST_LOSSES = 3;

export function triesAgain({ task, failures, losses }: Job, attempt: Attempt, journal: Journal): boolean {
  const { retries, repeatable } = task.spec.pacing;
  if (attempt.isLost) return (repeatable || !journal.isMarked(task.id)) && losses < MOST_LOSSES;
  const { status, error } = attempt.result;
  if (status === 'passed' || error?.code === 'INTERRUPTED') return false;
  const spent = journal.retriesOf(task.id).length + failures.length - losses;
  return attempt.mayRetry === true && spent < retries.max;
}

/** With what only the journal knows: that it acted, and how its attempts in earlier processes ended. */
export function withPast(result: TaskResult, journal: Journal): TaskResult {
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
      result.error ? { ...result.error, shot: failureShot(result) } : [],
    ),
  };
}

/** Notices when going on would only spoil the rest of a spec's rows. */
export class Obstacles {
  private streak = { site: '', count: 0 };

  after({ obstacle, retryAfter = 0 }: Attempt): string | undefined {
    if (retryAfter <= LONGEST_RETRY_AFTER) return obstacle;
    return `the site asked to be left alone for ${formatDuration(retryAfter)}`;
  }

  /** Only one site's silence counts: a list of addresses may hold any number of dead ones. */
  afterTask({ error }: TaskResult): string | undefined {
    const site = (error?.code === 'UNREACHABLE' && /https?:\/\/[^/\s?#]+/.exec(error.message)?.[0]) || '';
    this.streak = { site, count: site === this.streak.site ? this.streak.count + 1 : 1 };
    return site && this.streak.count >= UNREACHABLE_IN_A_ROW
      ? `${UNREACHABLE_IN_A_ROW} tasks in a row could not reach ${site}`
      : undefined;
  }
}

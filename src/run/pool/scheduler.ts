import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import { raced } from '../../core/deadline.js';
import { LONGEST_DURATION } from '../../core/values/duration.js';
import type { Job, SpecQueue } from './spec-queue.js';

/** On a queue, the workers' own number is the limit. These only keep Redis from filling up. */
const MAX_ON_QUEUE = 1000;
const MAX_UNCLAIMED = 16;
/** An interrupted run may have seconds to live, so the time it takes must not grow with the rows that are left. */
const MAX_LISTED_AFTER_INTERRUPT = 1000;

export interface TaskHandler {
  /** Sets the queue's backlog, if its rows are known by now. */
  open(queue: SpecQueue): Promise<void>;
  /** Once, after the queue's last task. */
  close(queue: SpecQueue): Promise<void>;
  reasonToSkip(queue: SpecQueue): string | undefined;
  skip(job: Job, reason: string): Promise<void>;
  /** Drops the rows that have not started, without results. */
  dropRemaining(queue: SpecQueue): Promise<void>;
  /** `start` resolves when it is the task's turn. */
  run(queue: SpecQueue, job: Job, start: () => Promise<void>): Promise<void>;
}

/** Runs the specs' tasks, earlier specs first. After an error nothing new starts, and running tasks finish. */
export async function schedule(
  all: SpecQueue[],
  work: TaskHandler,
  signal: AbortSignal,
  size?: number,
): Promise<void> {
  const workers = size ?? MAX_ON_QUEUE;
  const errors: unknown[] = [];
  const running = new Set<Promise<void>>();
  let wake = () => {};
  let listed = 0;

  const send = (queue: SpecQueue, job: Job) => {
    let isStarting = true;
    const onStarted = () => {
      if (isStarting) queue.starting--;
      isStarting = false;
      wake();
    };
    const start = async () => {
      const ms = isStarting ? queue.reserveStart(performance.now()) : 0;
      if (ms > 0) await delay(ms);
      onStarted();
    };
    queue.send(performance.now());
    const sent: Promise<void> = work
      .run(queue, job, start)
      .catch((error) => void errors.push(error))
      .finally(() => {
        queue.running--;
        running.delete(sent);
        onStarted();
      });
    running.add(sent);
  };

  const skip = async (job: Job, reason: string) => {
    await work.skip(job, reason);
    if (signal.aborted && job.task.row) listed++;
    // Skipping never waits, so without this a signal would be handled only after the last row.
    await nextTurn();
  };

  const hasRoom = () =>
    running.size < workers &&
    (size !== undefined || all.reduce((sum, queue) => sum + queue.starting, 0) < MAX_UNCLAIMED);

  /** Starts or skips as many tasks as it can, and returns when to try again. */
  const advance = async (queue: SpecQueue): Promise<number> => {
    if (!queue.backlog) await work.open(queue);
    while (errors.length === 0) {
      const reason = work.reasonToSkip(queue);
      const now = performance.now();
      const readyAt = hasRoom() ? queue.readyAt(workers) : Number.POSITIVE_INFINITY;
      if (!reason && readyAt > now) return readyAt;
      // Running tasks end first, so that a failure is reported before the tasks that it skips.
      if (reason && running.size > 0) break;
      if (listed >= MAX_LISTED_AFTER_INTERRUPT && queue.spec.rows) await work.dropRemaining(queue);
      const job = queue.take(reason ? Number.POSITIVE_INFINITY : now);
      if (!job) break;
      if (reason) await skip(job, reason);
      else send(queue, job);
    }
    return Number.POSITIVE_INFINITY;
  };

  const onAbort = () => wake();
  signal.addEventListener('abort', onAbort);
  try {
    for (let queues = all; errors.length === 0; ) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      let next = performance.now() + LONGEST_DURATION;
      for (const queue of queues) next = Math.min(next, await advance(queue));
      const left = queues.filter((queue) => !queue.isDone);
      for (const queue of queues) if (errors.length === 0 && !left.includes(queue)) await work.close(queue);
      if (left.length === 0) break;
      // Another spec may be waiting for the rows of one that just ended.
      if (left.length === queues.length) await raced(woken, Math.ceil(next - performance.now()));
      queues = left;
    }
  } finally {
    signal.removeEventListener('abort', onAbort);
    await Promise.all(running);
  }
  if (errors.length > 0) throw errors[0];
}

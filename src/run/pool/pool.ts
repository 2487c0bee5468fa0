import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import { raced } from '../../core/deadline.js';
import { LONGEST_DURATION } from '../../core/values/duration.js';
import type { Job, Lane } from './lane.js';

/** On a queue, the workers' own number is the limit. These only keep Redis from filling up. */
const MOST_ON_QUEUE = 1000;
const MOST_UNCLAIMED = 16;
/** An interrupted run may have seconds to live, so the time it takes must not grow with the rows that are left. */
const MOST_LISTED_AFTER_INTERRUPT = 1000;

export interface PoolWork {
  signal: AbortSignal;
  workers?: number;
  /** Gives a lane its backlog, if that can be known by now. */
  open(lane: Lane): Promise<void>;
  reasonToSkip(lane: Lane): string | undefined;
  skip(job: Job, reason: string): Promise<void>;
  /** Gives the rows that have not started no result. */
  leave(lane: Lane): Promise<void>;
  /** `start` resolves when it is the task's turn. */
  run(lane: Lane, job: Job, start: () => Promise<void>): Promise<void>;
}

/** Works through the lanes, earlier ones first. After an error nothing new starts, and what has started ends. */
export async function drain(all: Lane[], work: PoolWork): Promise<void> {
  const { signal, workers = MOST_ON_QUEUE } = work;
  const errors: unknown[] = [];
  const running = new Set<Promise<void>>();
  let wake = () => {};
  let listed = 0;

  const send = (lane: Lane, job: Job) => {
    let isStarting = true;
    const onStarted = () => {
      if (isStarting) lane.starting--;
      isStarting = false;
      wake();
    };
    const start = async () => {
      const ms = isStarting ? lane.book(performance.now()) : 0;
      if (ms > 0) await delay(ms);
      onStarted();
    };
    lane.send(performance.now());
    const sent: Promise<void> = work
      .run(lane, job, start)
      .catch((error) => void errors.push(error))
      .finally(() => {
        lane.running--;
        running.delete(sent);
        onStarted();
      });
    running.add(sent);
  };

  const skip = async (job: Job, reason: string) => {
    await work.skip(job, reason);
    if (signal.aborted && job.task.row) listed++;
    // Skipping waits for nothing, so a signal would not be heard until its end.
    await nextTurn();
  };

  const hasRoom = () =>
    running.size < workers &&
    (work.workers !== undefined || all.reduce((sum, lane) => sum + lane.starting, 0) < MOST_UNCLAIMED);

  /** Starts or skips all that it can, and gives the time at which there may be more. */
  const advance = async (lane: Lane): Promise<number> => {
    if (!lane.backlog) await work.open(lane);
    while (errors.length === 0) {
      const reason = work.reasonToSkip(lane);
      const [now, readyAt] = [
        performance.now(),
        hasRoom() ? lane.readyAt(workers) : Number.POSITIVE_INFINITY,
      ];
      if (!reason && readyAt > now) return readyAt;
      // What is running ends first, so that a cause is reported before what it left undone.
      if (reason && running.size > 0) break;
      if (listed >= MOST_LISTED_AFTER_INTERRUPT && lane.spec.rows) await work.leave(lane);
      const job = lane.take(reason ? Number.POSITIVE_INFINITY : now);
      if (!job) break;
      if (reason) await skip(job, reason);
      else send(lane, job);
    }
    return Number.POSITIVE_INFINITY;
  };

  const onAbort = () => wake();
  signal.addEventListener('abort', onAbort);
  try {
    for (let lanes = all; errors.length === 0; ) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      let next = performance.now() + LONGEST_DURATION;
      for (const lane of lanes) next = Math.min(next, await advance(lane));
      const left = lanes.filter((lane) => !lane.isDone);
      if (left.length === 0) break;
      // A lane that has ended may be what another is waiting for.
      if (left.length === lanes.length) await raced(woken, Math.ceil(next - performance.now()));
      lanes = left;
    }
  } finally {
    signal.removeEventListener('abort', onAbort);
    await Promise.all(running);
  }
  if (errors.length > 0) throw errors[0];
}

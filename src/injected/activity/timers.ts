import {
  FAST_TICK_MS,
  SHORTEST_DELAY_MS,
  TICK_LATENESS_MS,
  TICK_MARGIN_MS,
} from '../../core/waits/page-script.js';
import { intercept, type Job, native, pending, resume, startJob } from './jobs.js';

export interface Timer {
  job: Job;
  /** The start of its code. */
  source: string;
  /** Its delay and its code, which a loop's timers share. */
  kind: string;
  /** When it was set, or last ran. */
  armedAt: number;
  /** By the page's clock. */
  due: number;
  runEarly(): void;
}

const FIRST_TURNS = 4;

export const timers = new Map<unknown, Timer>();
let lastTick = { at: 0, delay: 0 };

/** Notes something that may feed the page bit by bit: a fast loop, or a socket's message. */
export function noteTick(delay: number): void {
  if (!isTicking() || delay >= lastTick.delay) lastTick = { at: native.now(), delay };
}

/** How long to watch a value to see whether it is still being added to; 0 when nothing is ticking. */
export function tickInterval(): number {
  const loops = [...timers.values()]
    .map(({ job }) => job)
    .filter(({ background, delay = 0 }) => background && delay <= FAST_TICK_MS);
  const recent = isTicking() ? [lastTick.delay] : [];
  // A loop that has just begun may show nothing new in its first turns.
  const timeFor = ({ delay = 0, origin }: Job) =>
    Math.max(delay, origin + FIRST_TURNS * delay - native.now());
  const delays = [...loops.map(timeFor), ...recent];
  return delays.length === 0 ? 0 : Math.max(...delays) + TICK_MARGIN_MS;
}

export function watchTimers(): void {
  for (const name of ['setTimeout', 'setInterval'] as const) {
    intercept(window, name, (proceed, args) => {
      const [callback, wait, ...rest] = args;
      if (typeof callback !== 'function') return proceed(args);
      const delay = Number(wait) || 0;
      const source = Function.prototype.toString.call(callback).slice(0, 200);
      const job = startJob(`a ${Math.round(delay)}ms timer`, source);
      job.delay = delay;
      job.background ||= name === 'setInterval';
      job.isDelayed ||= delay >= SHORTEST_DELAY_MS;
      const run = (isEarly: boolean) => {
        if (name === 'setTimeout') {
          forget(id);
          // It may be running before its time.
          native.clearTimeout(id as number);
        }
        Object.assign(timer, { armedAt: native.now(), due: pageNow() + delay });
        job.afterEarlyTimer = isEarly ? 0 : undefined;
        const done = resume(job);
        try {
          return Reflect.apply(callback, window, rest);
        } finally {
          done();
        }
      };
      const timer: Timer = {
        job,
        source,
        kind: `${delay} ${source}`,
        armedAt: job.since,
        due: pageNow() + delay,
        runEarly() {
          try {
            run(true);
          } catch (error) {
            reportError(error);
          }
        },
      };
      const id = proceed([() => run(false), wait]);
      timers.set(id, timer);
      return id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval'] as const) {
    intercept(window, name, (proceed, args) => {
      forget(Number(args[0]));
      return proceed(args);
    });
  }
}

function forget(id: unknown): void {
  const timer = timers.get(id);
  if (timer) pending.delete(timer.job);
  timers.delete(id);
}

function isTicking(): boolean {
  return native.now() - lastTick.at < 2 * lastTick.delay + TICK_LATENESS_MS;
}

/** The page's clock moves forward with its timers, because a debounce or a countdown checks the time. */
let clockOffset = 0;
let hasMovedClock = false;

export const pageNow = () => native.now() + clockOffset;

/** Libraries keep this function as they load, so it is replaced from the start. */
export function watchClock(): void {
  intercept(Date, 'now', (proceed, args) => Number(proceed(args)) + clockOffset);
}

export function setClockTo(time: number): void {
  if (time <= pageNow()) return;
  if (!hasMovedClock) {
    hasMovedClock = true;
    intercept(performance, 'now', (proceed, args) => Number(proceed(args)) + clockOffset);
    window.Date = new Proxy(Date, {
      construct: (original, args, subclass) =>
        Reflect.construct(original, args.length > 0 ? args : [original.now()], subclass),
    });
  }
  clockOffset = time - native.now();
}

/** Only the timer itself sees the time at which it was due, so the page's clock does not drift from step to step. */
export function runAsIfDue(timer: Timer): void {
  const offset = clockOffset;
  setClockTo(timer.due);
  timer.runEarly();
  clockOffset = offset;
}

/** The page takes what happens meanwhile to come `ms` later, so a throttle lets it through. */
export async function asIfLater(ms: number, work: () => Promise<void>): Promise<void> {
  const offset = clockOffset;
  setClockTo(pageNow() + ms);
  await work();
  clockOffset = offset;
}

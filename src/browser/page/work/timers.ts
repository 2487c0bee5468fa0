import { intercept, type Job, native, pending, resume, startJob } from './jobs.js';

const FAST_TICK_MS = 300;

const timers = new Map<unknown, Job>();
let lastTick = { at: 0, delay: 0 };

/** Notes something that may feed the page bit by bit: a fast loop, or a socket's message. */
export function noteTick(delay: number): void {
  const isFresh = native.now() - lastTick.at < 2 * lastTick.delay + 50;
  if (!isFresh || delay >= lastTick.delay) lastTick = { at: native.now(), delay };
}

/** How long to watch a value to see whether it is still being added to; 0 when nothing is ticking. */
export function tickInterval(): number {
  const loops = [...timers.values()].filter(
    ({ background, delay = 0 }) => background && delay <= FAST_TICK_MS,
  );
  const recent = native.now() - lastTick.at < 2 * lastTick.delay + 50 ? [lastTick.delay] : [];
  const delays = [...loops.map(({ delay = 0 }) => delay), ...recent];
  return delays.length === 0 ? 0 : Math.max(...delays) + 30;
}

export function watchTimers(): void {
  for (const name of ['setTimeout', 'setInterval'] as const) {
    intercept(window, name, (proceed, args) => {
      const [callback, wait, ...rest] = args;
      if (typeof callback !== 'function') return proceed(args);
      const delay = Number(wait) || 0;
      const job = startJob(
        `a ${Math.round(delay)}ms timer`,
        Function.prototype.toString.call(callback).slice(0, 200),
      );
      job.delay = delay;
      job.background ||= name === 'setInterval';
      const id = proceed([
        function (this: unknown, ...given: unknown[]) {
          if (name === 'setTimeout') forget(id);
          const done = resume(job);
          try {
            return Reflect.apply(callback, this, given);
          } finally {
            done();
          }
        },
        wait,
        ...rest,
      ]);
      timers.set(id, job);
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
  const job = timers.get(id);
  if (job) pending.delete(job);
  timers.delete(id);
}

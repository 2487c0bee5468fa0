// Follows the timers and requests that the page starts, and tells work from endless background loops.

export interface Job {
  what: string;
  since: number;
  /** When the first of the jobs that led to it started. */
  origin: number;
  /** A timer's delay. */
  delay?: number;
  /** A request's method and whole address. */
  request?: { method: string; url: string };
  /** The jobs that led to this one, by signature. Meeting one's own again means a loop. */
  ancestry: string[];
  background: boolean;
  /** It, or a job that led to it, is a timer long enough to be meant as a delay. */
  isDelayed: boolean;
  /** How many requests lie between it and a timer that was run early. Undefined when no such timer led to it. */
  afterEarlyTimer?: number;
  /** It has started another job. */
  hasLedOn?: boolean;
}

// Taken before the page can replace them.
export const native = {
  now: Date.now,
  setTimeout: window.setTimeout.bind(window),
  clearTimeout: window.clearTimeout.bind(window),
  requestAnimationFrame: window.requestAnimationFrame.bind(window),
  debug: console.debug.bind(console),
  queueMicrotask: window.queueMicrotask.bind(window),
};

const LONGEST_ANCESTRY = 16;
const REPEATS_OF_A_LOOP = 2;
/** How many promise steps after a job's end still count as its continuation. */
const CONTINUATION_STEPS = 24;

export const pending = new Set<Job>();
/** When each worker that has not replied was last sent a message. */
export const busyWorkers = new Map<Worker, number>();
let current: Job | undefined;
let turn = 0;
let hadInput = false;
let respondedAt = 0;

export const hasHadInput = () => hadInput;
export const currentJob = () => current;
export const lastResponseAt = () => respondedAt;

/** The headers or the end of a response have arrived. A poll's response is ignored. */
export function noteResponse({ background }: Job): void {
  if (!background) respondedAt = native.now();
}

/** What follows input is never the continuation of a loop, however close behind one it comes. */
export function watchInput(): void {
  const onInput = () => {
    hadInput = true;
    current = undefined;
  };
  for (const type of ['pointerdown', 'keydown', 'input']) window.addEventListener(type, onInput, true);
}

export function startJob(what: string, signature: string): Job {
  const ancestry = current?.ancestry ?? [];
  const repeats = ancestry.filter((each) => each === signature).length;
  const job: Job = {
    what,
    since: native.now(),
    origin: current?.origin ?? native.now(),
    ancestry: [...ancestry.slice(-LONGEST_ANCESTRY), signature],
    background: current?.background === true || repeats >= REPEATS_OF_A_LOOP,
    isDelayed: current?.isDelayed === true,
  };
  if (current) current.hasLedOn = true;
  pending.add(job);
  return job;
}

/** Makes `job` the cause of whatever starts until the returned function has run and its promises have too. */
export function resume(job: Job): () => void {
  const mine = ++turn;
  current = job;
  const fade = (steps: number) => {
    if (turn !== mine) return;
    if (steps === 0) current = undefined;
    else native.queueMicrotask(() => fade(steps - 1));
  };
  return () => fade(CONTINUATION_STEPS);
}

/** Replaces a built-in function, keeping its name, length and native look. */
export function intercept<O, K extends keyof O>(
  owner: O,
  name: K,
  wrapper: (proceed: (args: unknown[]) => unknown, args: unknown[], self: unknown) => unknown,
): void {
  owner[name] = new Proxy(owner[name] as (...args: unknown[]) => unknown, {
    apply: (original, self, args) => wrapper((given) => Reflect.apply(original, self, given), args, self),
  }) as O[K];
}

export interface Work {
  what: string;
  /** When it started, by the clock that Node has too. */
  since: number;
  /** `busy` is a busy indicator on the page. `minor` is worth a short wait, but may be only decoration. */
  kind: 'job' | 'busy' | 'minor';
  request?: Job['request'];
  /** It ended during the last frame, and what it sets off may not have started yet. */
  hasEnded?: boolean;
  /** When a timer is expected to end. */
  dueAt?: number;
}

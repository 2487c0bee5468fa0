import type { Position, Problem } from './source.js';

/** `failed`: the job was not done. `error`: nobody can tell whether it was. */
const STATUS_OF_CODE = {
  CHECK_FAILED: 'failed',
  TARGET_NOT_FOUND: 'failed',
  TARGET_AMBIGUOUS: 'failed',
  TARGET_COVERED: 'failed',
  ACTION_FAILED: 'failed',
  HTTP_ERROR: 'failed',
  BAD_VALUE: 'failed',
  REPEAT_LIMIT: 'failed',
  STREAM_BROKEN: 'failed',
  LIST_INCOMPLETE: 'failed',
  LOGIN_FAILED: 'failed',
  TIMEOUT: 'failed',
  PLAN_FAILED: 'failed',
  LOOP: 'failed',
  STEP_LIMIT: 'failed',
  NOT_ALLOWED: 'failed',
  NO_PLAN: 'error',
  CHECK_ERROR: 'error',
  NOT_SETTLED: 'error',
  BAD_PATTERN: 'error',
  BAD_SELECTOR: 'error',
  UNREACHABLE: 'error',
  PAGE_FROZEN: 'error',
  BROWSER_ERROR: 'error',
  MODEL_MISSING: 'error',
  MODEL_ERROR: 'error',
  MODEL_BUDGET: 'error',
  LOGIN_LOST: 'error',
  LOGIN_EXPIRED: 'error',
  SEARCH_ERROR: 'error',
  NEEDS_PERSON: 'error',
  WORKER_ERROR: 'error',
  INTERRUPTED: 'error',
  INTERNAL: 'error',
} as const;

export type ErrorCode = keyof typeof STATUS_OF_CODE;

interface ErrorDetails {
  /** The line that asked. Left out, it is the running step's. */
  at?: Position;
  expected?: string;
  actual?: string;
  /** The step's input had been sent, or the site has failed, so `optional` does not excuse it. */
  isAfterInput?: boolean;
  /** An earlier step caused it, so retrying the running step cannot help. */
  isEarlier?: boolean;
  /** The last step did its work, and only its checks on this failed. */
  onlyChecksOn?: 'data' | 'page';
}

/** Ends a step, and usually its task. */
export class TaskError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }

  get status(): 'failed' | 'error' {
    return STATUS_OF_CODE[this.code];
  }
}

/** A bad spec, setting or command line: nothing ran. */
export class UsageError extends Error {
  readonly problems: Problem[];

  constructor(problems: string | Problem[]) {
    const list = typeof problems === 'string' ? [{ message: problems }] : problems;
    super(list.map((problem) => problem.message).join('\n'));
    this.problems = list;
  }
}

/** A problem with the machine: a full disk, no browser, a server that would not start. */
export class EnvironmentError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

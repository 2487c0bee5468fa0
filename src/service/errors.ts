import { EnvironmentError, messageOf, TaskError, UsageError } from '../core/errors.js';
import type { Failure } from '../core/results.js';
import { formatPosition } from '../core/source.js';

const HTTP_STATUS = {
  BAD_REQUEST: 400,
  INVALID_SPEC: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  PAGE_NOT_FOUND: 404,
  RUN_NOT_FOUND: 404,
  SPEC_NOT_FOUND: 404,
  ALIAS_EXISTS: 409,
  FILE_EXISTS: 409,
  STALE_NUMBER: 409,
  BODY_TOO_LARGE: 413,
  TOO_MANY_PAGES: 429,
  TOO_MANY_RUNS: 429,
  PAGE_BUSY: 429,
  INTERNAL: 500,
  UNAVAILABLE: 503,
} as const;

/** The request was valid, but its step did not pass. */
const STEP_FAILED = 422;

type Code = keyof typeof HTTP_STATUS | Failure['code'];

/** An error for the caller, the same over HTTP and MCP. */
export class ServiceError extends Error {
  constructor(
    readonly code: Code,
    message: string,
    private readonly details: object = {},
  ) {
    super(message);
  }

  static of({ code, message, expected, actual }: Failure): ServiceError {
    return new ServiceError(code, message, { expected, actual });
  }

  get status() {
    return this.code in HTTP_STATUS ? HTTP_STATUS[this.code as keyof typeof HTTP_STATUS] : STEP_FAILED;
  }

  get body() {
    return { ok: false, error: { code: this.code, message: this.message, ...this.details } };
  }
}

export function asServiceError(error: unknown): ServiceError {
  if (error instanceof ServiceError) return error;
  if (error instanceof TaskError) return new ServiceError(error.code, error.message);
  if (error instanceof EnvironmentError) return new ServiceError('UNAVAILABLE', error.message);
  if (!(error instanceof UsageError))
    return new ServiceError('INTERNAL', `Internal error in taskrun: ${messageOf(error)}`);
  // Source lines are left out: one may hold a password.
  const problems = error.problems.map(({ message, at }) => ({ message, at: at && formatPosition(at) }));
  return new ServiceError('INVALID_SPEC', error.message, { problems });
}

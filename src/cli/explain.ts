import { EnvironmentError, messageOf, UsageError } from '../core/errors.js';
import { EXIT } from './exit-codes.js';

/** Tells the user what went wrong, and gives the exit code for it. */
export async function explain(thrown: unknown): Promise<number> {
  const error = (await import('../run/secrets/errors.js')).maskError(thrown);
  console.error(await describe(error));
  if (process.env.TASKRUN_DEBUG) console.error(error);
  return error instanceof UsageError ? EXIT.usage : EXIT.trouble;
}

async function describe(error: unknown): Promise<string> {
  if (error instanceof UsageError) {
    const { formatProblems } = await import('../report/index.js');
    return formatProblems(error.problems);
  }
  const fromSystem = error instanceof Error && 'syscall' in error;
  if (fromSystem || error instanceof EnvironmentError) return error.message;
  return `Unexpected error: ${messageOf(error)}\nThis is a bug in taskrun. Set TASKRUN_DEBUG=1 to see where it happened.`;
}

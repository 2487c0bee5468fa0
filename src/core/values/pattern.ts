import { createContext, Script } from 'node:vm';
import { messageOf, TaskError } from '../errors.js';
import { clip } from '../text.js';
import { REGEX_TIMEOUT_MS } from '../waits/steps.js';

const sandbox = createContext({ work: undefined });
const runWork = new Script('work()');

/** Runs code that holds a user's regular expression, which could otherwise block the process for ever. */
export function withRegexTimeout<T>(what: string, work: () => T): T {
  sandbox.work = work;
  try {
    return runWork.runInContext(sandbox, { timeout: REGEX_TIMEOUT_MS });
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    const why = timedOut
      ? 'was stopped after 1s. A regular expression with nested repeats, such as (a+)+, can run for ever: simplify it'
      : `cannot be used: ${messageOf(error)}`;
    throw new TaskError('BAD_PATTERN', `${what} ${why}.`);
  }
}

export function execPattern(pattern: string, text: string): RegExpExecArray | null {
  return withRegexTimeout(`The pattern /${clip(pattern)}/`, () => compilePattern(pattern).exec(text));
}

function compilePattern(pattern: string): RegExp {
  // Unicode mode refuses everyday escapes such as \-, so it is kept for patterns that need it.
  return new RegExp(pattern, /\\[pPu]\{/.test(pattern) ? 'u' : '');
}

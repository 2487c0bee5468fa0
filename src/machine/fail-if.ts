import type { CheckContext } from '../checks/definition.js';
import { runChecks } from '../checks/evaluate.js';
import { checkDefinition } from '../checks/index.js';
import { Deadline, raced, TIMED_OUT } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { Check } from '../core/step.js';
import type { Scope } from '../core/values/scope.js';
import { FAIL_IF_POLL_MS } from '../core/waits/steps.js';
import type { TaskContext } from './task-context.js';

/** Errors that the running step also gets and explains better, or a value that is not there yet. */
const NOT_YET = ['NOT_SETTLED', 'PAGE_FROZEN', 'UNREACHABLE', 'BROWSER_ERROR', 'BAD_VALUE'];

/** Ends a task as soon as one of its `failIf` checks holds. */
export class FailIf {
  private readonly ended = new AbortController();

  private constructor(
    private readonly scope: Scope,
    private readonly task: TaskContext,
  ) {
    task.signal = AbortSignal.any([task.signal, this.ended.signal]);
  }

  static watch(scope: Scope, task: TaskContext): FailIf | undefined {
    return task.spec.failIf.length > 0 ? new FailIf(scope, task) : undefined;
  }

  /** Checks while a phase runs, when it fails, and once more if it ends its step. */
  async during<T>(work: () => Promise<T>, timeout: number, endsStep: boolean): Promise<T> {
    const { signal, spec } = this.task;
    const withoutModel = spec.failIf.filter((check) => checkDefinition(check).reads !== 'model');
    const working = work();
    try {
      while ((await raced(working, FAIL_IF_POLL_MS, signal)) === TIMED_OUT)
        await this.checkNow(withoutModel, 0, signal);
    } catch (error) {
      // A `failIf` that holds explains more than the step's own error.
      await this.checkNow(withoutModel, 0, signal);
      throw error;
    }
    if (endsStep) await this.checkNow(spec.failIf, timeout, signal);
    return working;
  }

  private async checkNow(checks: Check[], timeout: number, signal: AbortSignal): Promise<void> {
    const { task, scope } = this;
    for (const check of checks) {
      signal.throwIfAborted();
      if (task.users.isLoggingIn) return;
      // Only the model waits, for a settled page. Other checks look once.
      const deadline = new Deadline(checkDefinition(check).reads === 'model' ? timeout : 0, signal);
      const context: CheckContext = { ...task, scope, deadline, noteFallback() {} };
      const [outcome] = await runChecks([check], context);
      if (task.users.isLoggingIn) return;
      if (!outcome || outcome.error?.status === 'failed' || NOT_YET.includes(outcome.error?.code ?? ''))
        continue;
      const { name, actual } = outcome.result;
      const details = { at: check.at, expected: `not: ${name}`, actual };
      this.ended.abort(
        outcome.error ?? new TaskError('CHECK_FAILED', `failIf ${name}: found ${actual}`, details),
      );
    }
    signal.throwIfAborted();
  }
}

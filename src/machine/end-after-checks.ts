import { Deadline } from '../core/deadline.js';
import { EnvironmentError, TaskError } from '../core/errors.js';
import type { TaskContext } from './task-context.js';
import type { WriteVerdicts } from './write-verdicts.js';

/** Judges the writes of a task that failed only its last checks. Without that, `recheck` could never pass it. */
export async function endAfterChecks(
  error: TaskError,
  writes: WriteVerdicts,
  { browser, settings, state, spec, signal }: TaskContext,
): Promise<{ error: TaskError; failedOnlyChecks?: true }> {
  const { onlyChecksOn, at } = error.details;
  // The model reviews a step after its checks.
  const lacksReview =
    !spec.accept.some((check) => check.at === at) && (settings.verify === 'all' || state.unreviewed.size > 0);
  // A page that looks wrong is not made to send its delayed writes.
  const isRisky = onlyChecksOn === 'page' && browser.requests.actions.some(({ isInput }) => isInput);
  if (!onlyChecksOn || lacksReview || isRisky) return { error };
  try {
    await state.laterChecks.run(new Deadline(spec.limits.step, signal), true);
    await writes.finish();
    return { error, failedOnlyChecks: true };
  } catch (thrown) {
    if (thrown instanceof EnvironmentError) throw thrown;
    if (!(thrown instanceof TaskError && thrown.details.isEarlier)) return { error };
    return {
      error: new TaskError(thrown.code, `${thrown.message}\nAfter that: ${error.message}`, thrown.details),
    };
  }
}

import { Countdown } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { Spec } from '../../core/spec.js';
import { formatDuration } from '../../core/values/duration.js';

/** Aborts, with the error to report, when the run is interrupted or the task's time is up. */
export function startTimeLimit({ limits }: Spec, interruption: AbortSignal) {
  const controller = new AbortController();
  const message = `The task did not finish within its limit of ${formatDuration(limits.task)} (limits.task).`;
  const onTimeout = () => controller.abort(new TaskError('TIMEOUT', message));
  const onInterrupt = () => controller.abort(new TaskError('INTERRUPTED', 'The run was interrupted.'));
  const clock = new Countdown(limits.task, onTimeout);
  if (interruption.aborted) onInterrupt();
  interruption.addEventListener('abort', onInterrupt);
  return {
    signal: controller.signal,
    clock,
    release() {
      clock.cancel();
      interruption.removeEventListener('abort', onInterrupt);
    },
  };
}

import type { Reporter, RunEvent } from '../core/events.js';

/** Between tasks a run can stop without leaving a job half done. */
const STOPPING_POINTS = new Set<RunEvent['type']>(['run.started', 'task.started', 'task.ended', 'run.ended']);

/**
 * Sends each event to every reporter, in order, even if one of them throws.
 * The first error is thrown at every later stopping point, so the run cannot pass.
 */
export function broadcast(reporters: Reporter[]): Reporter {
  let crash: { error: unknown } | undefined;
  return {
    async onEvent(event) {
      for (const reporter of reporters) {
        try {
          // Awaiting only real promises keeps events in order for a caller that does not wait.
          const pending = reporter.onEvent(event);
          if (pending) await pending;
        } catch (error) {
          crash ??= { error };
        }
      }
      if (crash && STOPPING_POINTS.has(event.type)) throw crash.error;
    },
  };
}

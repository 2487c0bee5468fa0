import type { Reporter, RunEvent } from '../core/events.js';

/** Between tasks a run can stop without leaving a job half done. */
const STOPPING_POINTS = new Set<RunEvent['type']>(['run.started', 'task.started', 'task.ended', 'run.ended']);

/**
 * Tells each reporter of each event, in order, whatever the others throw.
 * The first crash is thrown at every stopping point from then on, so the run cannot end well.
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

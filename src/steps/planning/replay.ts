// Replays a locked plan. A step that has gone stale is mended alone, and the rest is replayed.
import { TaskError } from '../../core/errors.js';
import type { PlannedStep } from '../../core/plan.js';
import { describeTarget } from '../../core/target.js';
import { clip } from '../../core/text.js';
import { readTarget } from '../../core/written-target.js';
import type { Rounds } from '../definition.js';
import type { Planner } from './pursue.js';
import type { Trail } from './trail.js';

export type Replayed = 'whole' | 'mended' | 'broken off';

function tell({ do: verb, on, with: text }: PlannedStep, { context }: Trail): string {
  const parts = [verb, on && describeTarget(readTarget(on)), text && `${on ? 'with ' : ''}"${text}"`];
  return context.scope.label(parts.filter(Boolean).join(' '));
}

/** `planner` is the reason why there is none, where none may be used. */
export async function* replay(
  steps: PlannedStep[],
  trail: Trail,
  planner: Planner | TaskError,
): Rounds<Replayed> {
  let outcome: Replayed = 'whole';
  for (const planned of steps) {
    const told = tell(planned, trail);
    if (planned.chosen) {
      const why = `The plan's next ${planned.do} rests on the page's data or on the date, so it is chosen on each run.`;
      if (planner instanceof TaskError) throw new TaskError(planner.code, `${why} ${planner.message}`);
      const length = trail.kept.length;
      const focus = `Give only the next step, which is a "${planned.do}". The steps after it are taken care of.`;
      if (yield* planner.pursue({ via: 'model', focus, endsWith: planned.do })) return 'broken off';
      trail.kept.splice(length, Infinity, planned);
      continue;
    }

    const error = yield* trail.take({ planned, told, isLockable: true }, 'lock');
    if (!error) continue;
    if (planner instanceof TaskError || error.code === 'NOT_ALLOWED') {
      const advice =
        planner instanceof TaskError ? `\nThe locked step could not be mended. ${planner.message}` : '';
      throw new TaskError(error.code, error.message + advice, error.details);
    }
    outcome = 'mended';
    // The step was taken, and only what followed it differs. What the task comes to is checked at its end.
    if (error.code === 'CHECK_FAILED') {
      trail.kept.push({ ...planned, see: undefined, url: undefined });
      continue;
    }
    const focus = `This step no longer works: ${clip(told)}. Give only what replaces it, and say "finished". The steps after it are taken care of.`;
    if (yield* planner.pursue({ via: 'healed', focus })) return 'broken off';
  }
  return outcome;
}

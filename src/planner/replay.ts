// Replays a locked plan. A step that no longer works is healed alone, and the rest is replayed.
import { TaskError } from '../core/errors.js';
import type { Plan, PlannedStep } from '../core/plan.js';
import { timingOf, writesIn } from '../core/requests/refused-writes.js';
import { describeTarget, readTarget } from '../core/target.js';
import { clip } from '../core/text.js';
import type { Rounds } from '../steps/definition.js';
import type { PlanRunner } from './plan-runner.js';
import type { Planner } from './planner.js';

export type Replayed = 'whole' | 'healed' | 'abandoned';

function describeStep({ do: verb, as, on, with: text }: PlannedStep, { context }: PlanRunner): string {
  const parts = [
    verb,
    on && describeTarget(readTarget(on)),
    as && `(${as})`,
    text && `${on ? 'with ' : ''}"${text}"`,
  ];
  return context.scope.label(parts.filter(Boolean).join(' '));
}

/** If no model may be used, `planner` is the error that says why. */
export async function* replay(
  { steps, writes, onlyReads }: Plan,
  runner: PlanRunner,
  planner: Planner | TaskError,
): Rounds<Replayed> {
  let outcome: Replayed = 'whole';
  const { requests } = runner.context.browser;
  const written: string[] = [];
  if (onlyReads) runner.asks.add('data');
  for (const planned of steps) {
    const description = describeStep(planned, runner);
    if (planned.chosen) {
      const why = `The plan's next ${planned.do} depends on the page's data or on the date, so it is chosen on each run.`;
      if (planner instanceof TaskError) throw new TaskError(planner.code, `${why} ${planner.message}`);
      const length = runner.kept.steps.length;
      const focus = `Give only the next step, which is a "${planned.do}". The steps after it are taken care of.`;
      if (yield* planner.plan({ via: 'model', focus, endsWith: planned.do })) return 'abandoned';
      runner.kept.steps.splice(length, Infinity, planned);
      runner.unreviewed = undefined;
      continue;
    }

    if (written.length >= (writes ?? Number.POSITIVE_INFINITY) && written.includes(description))
      throw new TaskError(
        'ACTION_FAILED',
        `The plan's earlier ${description} sent a write this time, so it was not done again. Check what the site has.`,
      );
    const action = requests.actions.length;
    const error = yield* runner.take({ planned, description, isLockable: true }, 'lock');
    if (requests.actions.slice(action).some((each) => timingOf(each, writesIn(requests)) === 'at once'))
      written.push(description);
    if (!error) continue;
    if (planner instanceof TaskError || error.code === 'NOT_ALLOWED') {
      const advice =
        planner instanceof TaskError ? `\nThe locked step could not be healed. ${planner.message}` : '';
      throw new TaskError(error.code, error.message + advice, error.details);
    }
    outcome = 'healed';
    // The step was taken, and only what followed it differs. The result is checked at the end of the task.
    if (error.code === 'CHECK_FAILED') continue;
    const focus = `This step no longer works: ${clip(description)}. Give only what replaces it, and say "finished". The steps after it are taken care of.`;
    if (yield* planner.plan({ via: 'healed', focus })) return 'abandoned';
  }
  return outcome;
}

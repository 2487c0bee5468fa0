import { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { flag, optional, required, text } from '../../core/shape.js';
import { mergePlans, stepKey } from '../../lock/index.js';
import { defineStep, type Rounds, type StepContext } from '../definition.js';
import { earlyChecks, whyNotDone, whyNotMet } from '../planning/finish.js';
import { planFor, planOf } from '../planning/lockable.js';
import { Planner } from '../planning/pursue.js';
import { replay } from '../planning/replay.js';
import { Sentence } from '../planning/sentence.js';
import { Trail } from '../planning/trail.js';

const REPLAN = 'Three tries in a row have failed. Plan what is left afresh, in another way.';

function plannerFor(trail: Trail): Planner | TaskError {
  const { model, settings } = trail.context;
  if (settings.frozen)
    return new TaskError('NO_PLAN', '--frozen plans nothing: run without it, and commit the lock file.');
  const advice = 'No model is set: set TASKRUN_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.';
  return model ? new Planner(trail, model) : new TaskError('MODEL_MISSING', advice);
}

async function* plan(planner: Planner, trail: Trail, isGoal: boolean, isMending: boolean): Rounds<void> {
  const brief = { via: isMending ? 'healed' : 'model', whyNotDone: () => whyNotDone(trail, isGoal) } as const;
  const error = (yield* planner.pursue(brief)) && (yield* planner.pursue({ ...brief, focus: REPLAN }));
  if (!error) return;
  const lead = error.code === 'PLAN_FAILED' ? '' : 'The model found no way to do this. At its last try: ';
  throw new TaskError(error.code === 'NOT_ALLOWED' ? error.code : 'PLAN_FAILED', lead + error.message);
}

async function* perform(
  sentence: Sentence,
  usesLock: boolean,
  isGoal: boolean,
  context: StepContext,
): Rounds<void> {
  const { lock, spec, step } = context;
  const key = stepKey(spec, step);
  const recall = () => (usesLock ? planFor(lock.recall('plans', key)?.plans ?? [], sentence) : undefined);
  if (usesLock && !recall() && context.model && !context.settings.frozen)
    await lock.awaitTurn(key, new Deadline(spec.limits.task / 2, context.deadline.signal));
  const locked = recall();

  const trail = await Trail.open(sentence, context);
  if (isGoal) context.judge.start = trail.start;
  try {
    const planner = plannerFor(trail);
    const replayed = locked && (yield* replay(locked.steps, trail, planner));
    if (planner instanceof TaskError) {
      if (locked) return;
      throw new TaskError(planner.code, `The lock file has no plan for this. ${planner.message}`);
    }
    if (replayed === 'whole' && !(await whyNotMet(earlyChecks(trail, isGoal), trail))) return;
    if (replayed !== 'mended' || (await whyNotDone(trail, isGoal)))
      yield* plan(planner, trail, isGoal, locked !== undefined);

    const made = usesLock && planOf(trail.kept, sentence);
    if (!made) return;
    const learnt = { goal: context.redact(sentence.written), plans: [made] };
    lock.note('plans', key, mergePlans(lock.recall('plans', key) ?? learnt, learnt));
  } finally {
    await trail.close();
  }
}

export const doStep = defineStep({
  key: 'do',
  example: 'do: book the cheapest direct flight',
  fields: {
    do: required(
      text,
      'Have the model work this sentence out in short steps. Later runs replay them from the lock.',
    ),
    lock: optional(flag, '`false` plans afresh on each run.'),
  },
  label: (args) => `do ${args.do}`,
  children: () => [],
  recovers: true,
  rounds: (args, context) =>
    perform(new Sentence(args.do, context), args.lock !== false, 'isGoal' in args, context),
});

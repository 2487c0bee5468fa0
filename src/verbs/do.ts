import { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import { flag, optional, required, text } from '../core/shape.js';
import { mergePlans, stepKey } from '../lock/index.js';
import { earlyChecks, whyNotDone, whyNotMet } from '../planner/is-done.js';
import { planFor, planOf } from '../planner/lockable.js';
import { PlanRunner } from '../planner/plan-runner.js';
import type { PlanRequest } from '../planner/planner.js';
import { Planner } from '../planner/planner.js';
import { replay } from '../planner/replay.js';
import { Sentence } from '../planner/sentence.js';
import type { StepContext } from '../steps/context.js';
import { defineStep, type Rounds } from '../steps/definition.js';

const REPLAN = 'Three tries in a row have failed. Plan what is left afresh, in another way.';

function plannerFor(runner: PlanRunner): Planner | TaskError {
  const { model, task } = runner.context;
  if (task.settings.frozen)
    return new TaskError('NO_PLAN', '--frozen plans nothing: run without it, and commit the lock file.');
  const advice = 'No model is set: set TASKRUN_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.';
  return model ? new Planner(runner, model) : new TaskError('MODEL_MISSING', advice);
}

async function* plan(
  planner: Planner,
  runner: PlanRunner,
  isGoal: boolean,
  isHealing: boolean,
): Rounds<void> {
  const request: PlanRequest = {
    via: isHealing ? 'healed' : 'model',
    whyNotDone: () => whyNotDone(runner, isGoal),
  };
  const error = (yield* planner.plan(request)) && (yield* planner.plan({ ...request, focus: REPLAN }));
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
  const { spec, step } = context;
  const { lock } = context.task;
  const key = stepKey(spec, step);
  const recall = () => (usesLock ? planFor(lock.recall('plans', key)?.plans ?? [], sentence) : undefined);
  if (usesLock && !recall() && context.model && !context.task.settings.frozen)
    await lock.awaitTurn(key, new Deadline(spec.limits.task / 2, context.deadline.signal));
  const locked = recall();

  const runner = await PlanRunner.open(sentence, context);
  if (isGoal) context.judge.start = runner.start;
  try {
    const planner = plannerFor(runner);
    const replayed = locked && (yield* replay(locked.steps, runner, planner));
    if (planner instanceof TaskError) {
      if (locked) return;
      throw new TaskError(planner.code, `The lock file has no plan for this. ${planner.message}`);
    }
    if (replayed === 'whole' && !(await whyNotMet(earlyChecks(runner, isGoal), runner))) return;
    if (replayed !== 'healed' || (await whyNotDone(runner, isGoal)))
      yield* plan(planner, runner, isGoal, locked !== undefined);

    const newPlan = usesLock && planOf(runner.kept, sentence, context.task.verbs);
    if (!newPlan) return;
    const learned = { goal: context.secrets.redact(sentence.written), plans: [newPlan] };
    lock.note('plans', key, mergePlans(lock.recall('plans', key) ?? learned, learned));
  } finally {
    await runner.close();
  }
}

export const doStep = defineStep({
  key: 'do',
  example: 'do: book the cheapest direct flight',
  fields: {
    do: required(
      text,
      'Have the model plan the steps for this sentence. Later runs replay them from the lock file.',
    ),
    lock: optional(flag, '`false` makes a new plan on each run.'),
  },
  label: (args) => `do ${args.do}`,
  children: () => [],
  plansSteps: true,
  switchesTabs: true,
  rounds: (args, context) =>
    perform(new Sentence(args.do, context), args.lock !== false, 'isGoal' in args, context),
});

import { TaskError } from '../core/errors.js';
import { RESULT_NAME } from '../core/plan.js';
import { flag, optional, required, text } from '../core/shape.js';
import type { Template } from '../core/values/template.js';
import { earlyChecks, tryEarlyChecks, whyNotDone, whyNotMet } from '../planner/is-done.js';
import { LockedPlan } from '../planner/locked-plan.js';
import { PlanRunner } from '../planner/plan-runner.js';
import type { PlanRequest } from '../planner/planner.js';
import { Planner } from '../planner/planner.js';
import { replay } from '../planner/replay.js';
import { Result } from '../planner/result.js';
import { Sentence } from '../planner/sentence.js';
import type { StepContext } from '../steps/context.js';
import { dataName, defineStep, type Rounds } from '../steps/definition.js';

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
    afterSteps: () => tryEarlyChecks(runner, isGoal),
  };
  const error = (yield* planner.plan(request)) && (yield* planner.plan({ ...request, focus: REPLAN }));
  if (!error) return;
  const lead = error.code === 'PLAN_FAILED' ? '' : 'The model found no way to do this. At its last try: ';
  throw new TaskError(error.code === 'NOT_ALLOWED' ? error.code : 'PLAN_FAILED', lead + error.message);
}

/** Where later steps read the page themselves, the model is not paid to read it too. */
function resultFor(
  sentence: Sentence,
  save: string | undefined,
  { spec, step }: StepContext,
): Result | undefined {
  return save !== undefined || spec.steps.at(-1) === step
    ? new Result(sentence, save ?? RESULT_NAME, save !== undefined)
    : undefined;
}

async function* perform(
  args: { do: Template; lock?: boolean; save?: string },
  context: StepContext,
): Rounds<void> {
  const [sentence, isGoal] = [new Sentence(args.do, context), 'isGoal' in args];
  const lock = new LockedPlan(sentence, args.lock !== false, context);
  const locked = await lock.recall();
  const runner = await PlanRunner.open(sentence, context, resultFor(sentence, args.save, context));
  context.task.state.heldChecks.clear();
  if (isGoal) context.judge.start = runner.start;
  try {
    const planner = plannerFor(runner);
    const replayed = locked && (yield* replay(locked, runner, planner));
    if (planner instanceof TaskError) {
      if (locked) return lock.finish();
      throw new TaskError(planner.code, `The lock file has no plan for this. ${planner.message}`);
    }
    if (replayed === 'whole' && !(await whyNotMet(earlyChecks(runner, isGoal), runner))) return lock.finish();
    if (replayed !== 'healed' || (await whyNotDone(runner, isGoal)))
      yield* plan(planner, runner, isGoal, locked !== undefined);
    if (runner.asksForChange) runner.repeats.requireSentOnce(context.browser.requests);
    lock.finish(runner);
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
    save: optional(dataName, 'Save the data that the sentence asks for under this name.'),
  },
  label: (args) => `do ${args.do}`,
  children: () => [],
  plansSteps: true,
  savesOwnResult: true,
  switchesTabs: true,
  rounds: perform,
});

import { Countdown, Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { StepResult } from '../core/results.js';
import { formatDuration } from '../core/values/duration.js';
import type { Scope } from '../core/values/scope.js';
import type { Machine, State } from './compile.js';
import { endAfterChecks } from './end-after-checks.js';
import { FailIf } from './fail-if.js';
import { errorAt, StateLoop } from './state-loop.js';
import { listRequests, type StepRecord } from './step-record.js';
import { StepRun } from './step-run.js';
import type { TaskContext } from './task-context.js';
import { WriteVerdicts } from './write-verdicts.js';

export interface Execution {
  /** Each step before its children, in the order in which they began. */
  steps: StepResult[];
  error?: TaskError;
  failedOnlyChecks?: true;
}

/** Runs the states under the spec's `failIf`, then the clean-up, whose failure never hides an earlier one. */
export async function execute(machine: Machine, scope: Scope, task: TaskContext): Promise<Execution> {
  // A login file, or a few steps on a live page, is not the end of its task.
  const isWholeTask = machine.states.at(-1)?.id === 'accept';
  // Before a `failIf` can end it: the links of a page that has failed are still read.
  const { signal } = task;
  const main = await runPart(machine.states, scope, task, isWholeTask, FailIf.watch(scope, task));
  const error = await task.users.checkLoginLasted(main.error);
  if (error !== main.error) Object.assign(main, { error, failedOnlyChecks: undefined });
  try {
    if (isWholeTask) await task.visit?.leave(signal);
  } catch (thrown) {
    // Its links are unknown, so no recheck may pass it.
    main.failedOnlyChecks = undefined;
    main.error ??= errorAt(thrown, signal, task.spec.at);
  }
  // Nobody would be told of a click that is held back after this, such as one of the clean-up.
  if (isWholeTask || task.isLoginFile)
    await task.state.laterChecks.cancel(new Deadline(0, new AbortController().signal));
  if (machine.cleanup.length === 0 || task.visit?.isDropped) return main;

  const { task: limit } = machine.limits;
  const ownTime = new AbortController();
  const late = new TaskError('TIMEOUT', `The clean-up did not finish within ${formatDuration(limit)}.`);
  task.clock = new Countdown(limit, () => ownTime.abort(late));
  task.signal = ownTime.signal;
  const cleanup = await runPart(machine.cleanup, scope, task, isWholeTask).finally(() => task.clock.cancel());
  const failedOnlyChecks = cleanup.error ? undefined : main.failedOnlyChecks;
  return { steps: [...main.steps, ...cleanup.steps], error: main.error ?? cleanup.error, failedOnlyChecks };
}

/** Runs the steps or the clean-up, and waits for their writes. */
async function runPart(
  states: State[],
  scope: Scope,
  task: TaskContext,
  endsTask: boolean,
  failIf?: FailIf,
): Promise<Execution> {
  const writes = new WriteVerdicts(task);
  const records: StepRecord[] = [];
  const begin = (state: State, round: StepRun['round']) => {
    const run = new StepRun(state, round ?? { scope, depth: 0 }, task, writes);
    records.push(run.record);
    return run;
  };
  let { error } = await new StateLoop(states, begin, task).run(failIf);
  await task.reporting.done();
  try {
    if (!error && endsTask) await writes.finish();
  } catch (thrown) {
    error = errorAt(thrown, task.signal, task.spec.at);
  }
  const ending = error && endsTask ? await endAfterChecks(error, writes, task) : { error };
  listRequests(records, task.browser.requests);
  return { steps: records.map(({ result }) => result), ...ending };
}

import { asCrash } from '../browser/page/errors.js';
import { Countdown, raced, TIMED_OUT } from '../core/deadline.js';
import { EnvironmentError, messageOf, TaskError } from '../core/errors.js';
import type { StepResult } from '../core/results.js';
import type { Position } from '../core/source.js';
import { formatDuration, LONGEST_DURATION } from '../core/values/duration.js';
import type { Scope } from '../core/values/scope.js';
import type { Machine, State } from './compile.js';
import { FailIf } from './fail-if.js';
import { listRequests, type StepRecord } from './step-record.js';
import { StepRun } from './step-run.js';
import type { TaskContext } from './task-context.js';
import { type Outcome, position, start, transition } from './transition.js';
import { WriteVerdicts } from './write-verdicts.js';

export interface Execution {
  /** Each step before its children, in the order in which they began. */
  steps: StepResult[];
  error?: TaskError;
}

/** Runs the states under the spec's `failIf`, then the clean-up, whose failure never hides an earlier one. */
export async function execute(machine: Machine, scope: Scope, task: TaskContext): Promise<Execution> {
  // A login file, or a few steps on a live page, is not the end of its task.
  const isWholeTask = machine.states.at(-1)?.id === 'accept';
  const main = await runPart(machine.states, scope, task, isWholeTask, FailIf.watch(scope, task));
  main.error = await task.users.checkLoginLasted(main.error);
  if (machine.cleanup.length === 0) return main;

  const { task: limit } = machine.limits;
  const ownTime = new AbortController();
  const late = new TaskError('TIMEOUT', `The clean-up did not finish within ${formatDuration(limit)}.`);
  task.clock = new Countdown(limit, () => ownTime.abort(late));
  task.signal = ownTime.signal;
  const cleanup = await runPart(machine.cleanup, scope, task, isWholeTask).finally(() => task.clock.cancel());
  return { steps: [...main.steps, ...cleanup.steps], error: main.error ?? cleanup.error };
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
  let error = await runStates(states, begin, task, failIf);
  await task.reporting.done();
  try {
    if (!error && endsTask) await writes.finish();
  } catch (thrown) {
    error = errorAt(thrown, task.signal, task.spec.at);
  }
  listRequests(records, task.browser.requests);
  return { steps: records.map(({ result }) => result), error };
}

/** The loop that performs what `transition` decides. */
async function runStates(
  states: State[],
  begin: (state: State, round: StepRun['round']) => StepRun,
  task: TaskContext,
  failIf?: FailIf,
): Promise<TaskError | undefined> {
  const running: StepRun[] = [];
  let current = start({ states });
  for (;;) {
    for (const effect of current.effects) {
      if (effect.type === 'retry') running.at(-1)?.retry(effect.error);
      else if (effect.type === 'end') await running.pop()?.end(effect);
      else running.push(begin(effect.state, running.at(-1)?.round));
    }
    const [next, run] = [position(current.stack), running.at(-1)];
    if (!next || !run) return current.error;
    const work = () => run.perform(next.phase);
    const isLast = next.phase === next.state.phases.at(-1);
    const watched = failIf ? () => failIf.during(work, next.state.timeout, isLast) : work;
    current = transition(current.stack, await perform(run, watched, task.signal));
  }
}

async function perform(run: StepRun, work: () => Promise<Outcome>, signal: AbortSignal): Promise<Outcome> {
  try {
    signal.throwIfAborted();
    const outcome = await raced(work(), LONGEST_DURATION, signal);
    if (outcome === TIMED_OUT) throw new TaskError('TIMEOUT', 'The step took a whole day.');
    return outcome;
  } catch (thrown) {
    const error = errorAt(thrown, signal, run.step.at);
    const fatal =
      signal.aborted || error.details.isEarlier || ['BROWSER_ERROR', 'INTERNAL'].includes(error.code);
    return { type: 'fail', error, fatal };
  }
}

/** What was thrown, as the error of a line in the spec. */
function errorAt(thrown: unknown, signal: AbortSignal, at: Position): TaskError {
  if (thrown instanceof EnvironmentError) throw thrown;
  const { code, message, details } = asTaskError(signal.aborted ? signal.reason : thrown);
  return new TaskError(code, message, { ...details, at: details.at ?? at });
}

function asTaskError(thrown: unknown): TaskError {
  if (thrown instanceof TaskError) return thrown;
  return asCrash(thrown) ?? new TaskError('INTERNAL', `Internal error in taskrun: ${messageOf(thrown)}`);
}

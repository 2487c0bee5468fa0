import { asCrash } from '../browser/errors.js';
import { Countdown } from '../core/countdown.js';
import { Deadline, raced, TIMED_OUT } from '../core/deadline.js';
import { EnvironmentError, messageOf, TaskError } from '../core/errors.js';
import type { StepResult } from '../core/results.js';
import { formatDuration, LONGEST_DURATION } from '../core/values/duration.js';
import type { Scope } from '../core/values/scope.js';
import type { Machine, State } from './compile.js';
import { FailIf } from './fail-if.js';
import { StepRun } from './step-run.js';
import type { TaskContext } from './task-context.js';
import { type Outcome, position, start, transition } from './transition.js';

export interface Execution {
  /** Each step before its children, in the order in which they began. */
  steps: StepResult[];
  error?: TaskError;
}

/** Runs the states under the spec's `failIf`, then the clean-up, whose failure never hides an earlier one. */
export async function execute(machine: Machine, scope: Scope, task: TaskContext): Promise<Execution> {
  const main = await runStates(machine.states, scope, task, FailIf.watch(scope, task));
  main.error = await task.users.reconsider(main.error);
  if (machine.cleanup.length === 0) return main;

  const { task: limit } = machine.limits;
  const ownTime = new AbortController();
  const late = new TaskError('TIMEOUT', `The clean-up did not finish within ${formatDuration(limit)}.`);
  task.clock = new Countdown(limit, () => ownTime.abort(late));
  task.signal = ownTime.signal;
  const cleanup = await runStates(machine.cleanup, scope, task).finally(() => task.clock.cancel());
  cleanup.error ??= await unfinishedCleanup(machine, task).catch(asTaskError);
  return { steps: [...main.steps, ...cleanup.steps], error: main.error ?? cleanup.error };
}

/** No check follows a clean-up, and closing the page would cut off what it has set going. */
async function unfinishedCleanup({ limits }: Machine, { visit, signal, spec }: TaskContext) {
  const { writes, settler } = visit.tab;
  const deadline = new Deadline(limits.step, signal);
  const error = writes.areOpen ? await settler.beforeVerdict(deadline) : undefined;
  return error && new TaskError(error.code, error.message, { at: spec.cleanup.at(-1)?.at });
}

/** The loop that performs what `transition` decides. */
async function runStates(
  states: State[],
  scope: Scope,
  task: TaskContext,
  failIf?: FailIf,
): Promise<Execution> {
  const steps: StepResult[] = [];
  const running: StepRun[] = [];
  let move = start({ states });
  for (;;) {
    for (const effect of move.effects) {
      if (effect.type === 'retry') running.at(-1)?.retry(effect.error);
      else if (effect.type === 'end') await running.pop()?.end(effect);
      else {
        const run = new StepRun(effect.state, running.at(-1)?.round ?? { scope, depth: 0 }, task);
        running.push(run);
        steps.push(run.result);
      }
    }
    const [next, run] = [position(move.stack), running.at(-1)];
    if (!next || !run) return { steps, error: move.error };
    const work = () => run.perform(next.phase);
    const isLast = next.phase === next.state.phases.at(-1);
    const watched = failIf ? () => failIf.during(work, next.state.timeout, isLast) : work;
    move = transition(move.stack, await perform(run, watched, task.signal));
  }
}

async function perform(run: StepRun, work: () => Promise<Outcome>, signal: AbortSignal): Promise<Outcome> {
  try {
    signal.throwIfAborted();
    const outcome = await raced(work(), LONGEST_DURATION, signal);
    if (outcome === TIMED_OUT) throw new TaskError('TIMEOUT', 'The step took a whole day.');
    return outcome;
  } catch (thrown) {
    if (thrown instanceof EnvironmentError) throw thrown;
    const { code, message, details } = asTaskError(signal.aborted ? signal.reason : thrown);
    const error = new TaskError(code, message, { ...details, at: details.at ?? run.step.at });
    return { type: 'fail', error, fatal: signal.aborted || code === 'BROWSER_ERROR' || code === 'INTERNAL' };
  }
}

function asTaskError(thrown: unknown): TaskError {
  if (thrown instanceof TaskError) return thrown;
  return asCrash(thrown) ?? new TaskError('INTERNAL', `taskrun met a fault of its own: ${messageOf(thrown)}`);
}

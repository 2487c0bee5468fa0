import { asCrash } from '../browser/errors.js';
import { raced, TIMED_OUT } from '../core/deadline.js';
import { LONGEST_DURATION } from '../core/duration.js';
import { EnvironmentError, messageOf, TaskError } from '../core/errors.js';
import type { Phase, StepResult } from '../core/results.js';
import type { Scope } from '../core/scope.js';
import type { Machine } from './compile.js';
import { StepRun } from './step-run.js';
import type { TaskContext } from './task-context.js';
import { type Outcome, position, start, transition } from './transition.js';

export interface Execution {
  /** Each step before its children, in the order in which they began. */
  steps: StepResult[];
  error?: TaskError;
}

/** The loop that performs what `transition` decides. */
export async function execute(machine: Machine, scope: Scope, task: TaskContext): Promise<Execution> {
  const steps: StepResult[] = [];
  const running: StepRun[] = [];
  let move = start(machine);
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
    move = transition(move.stack, await perform(run, next.phase, task.signal));
  }
}

async function perform(run: StepRun, phase: Phase, signal: AbortSignal): Promise<Outcome> {
  try {
    signal.throwIfAborted();
    const outcome = await raced(run.perform(phase), LONGEST_DURATION, signal);
    if (outcome === TIMED_OUT) throw new TaskError('TIMEOUT', 'The step took a whole day.');
    return outcome;
  } catch (thrown) {
    if (thrown instanceof EnvironmentError) throw thrown;
    const { code, message, details } = asTaskError(signal.aborted ? signal.reason : thrown);
    const error = new TaskError(code, message, { ...details, at: details.at ?? run.step.at });
    return { type: 'fail', error, fatal: signal.aborted || code === 'BROWSER_ERROR' || code === 'INTERNAL' };
  }
}

export function asTaskError(thrown: unknown): TaskError {
  if (thrown instanceof TaskError) return thrown;
  return asCrash(thrown) ?? new TaskError('INTERNAL', `taskrun met a fault of its own: ${messageOf(thrown)}`);
}

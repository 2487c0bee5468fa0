import { asCrash } from '../browser/page/errors.js';
import { raced, TIMED_OUT } from '../core/deadline.js';
import { EnvironmentError, messageOf, TaskError } from '../core/errors.js';
import type { Position } from '../core/source.js';
import { LONGEST_DURATION } from '../core/values/duration.js';
import type { State } from './compile.js';
import type { FailIf } from './fail-if.js';
import type { Round, StepRun } from './step-run.js';
import type { TaskContext } from './task-context.js';
import { type Outcome, position, start, type Transition, transition } from './transition.js';

/** The loop that performs what `transition` decides. */
export class StateLoop {
  private readonly running: StepRun[] = [];
  private current: Transition;

  constructor(
    states: State[],
    private readonly begin: (state: State, round?: Round) => StepRun,
    private readonly task: TaskContext,
  ) {
    this.current = start({ states });
  }

  /** With `stopsAtRound`, the caller runs the children of each `round`, and then calls this again. */
  async run(failIf?: FailIf, stopsAtRound = false): Promise<{ error?: TaskError; round?: Round }> {
    const { running } = this;
    for (;;) {
      const { effects, stack, error } = this.current;
      for (const effect of effects) {
        if (effect.type === 'retry') running.at(-1)?.retry(effect.error);
        else if (effect.type === 'end') await running.pop()?.end(effect);
        else running.push(this.begin(effect.state, running.at(-1)?.round));
      }
      const [next, run] = [position(stack), running.at(-1)];
      if (!next || !run) return { error };
      const work = () => run.perform(next.phase);
      const isLast = next.phase === next.state.phases.at(-1);
      const watched = failIf ? () => failIf.during(work, next.state.timeout, isLast) : work;
      const outcome = await perform(run, watched, this.task.signal);
      if (stopsAtRound && outcome.type === 'descend') {
        this.current = { stack, effects: [] };
        return { round: run.round };
      }
      this.current = transition(stack, outcome);
    }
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
export function errorAt(thrown: unknown, signal: AbortSignal, at: Position): TaskError {
  if (thrown instanceof EnvironmentError) throw thrown;
  const { code, message, details } = asTaskError(signal.aborted ? signal.reason : thrown);
  return new TaskError(code, message, { ...details, at: details.at ?? at });
}

function asTaskError(thrown: unknown): TaskError {
  if (thrown instanceof TaskError) return thrown;
  return asCrash(thrown) ?? new TaskError('INTERNAL', `Internal error in taskrun: ${messageOf(thrown)}`);
}

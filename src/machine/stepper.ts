// Runs a task's steps one by one, for a caller that chooses each next step.

import type { TaskError } from '../core/errors.js';
import type { StepResult } from '../core/results.js';
import type { Step } from '../core/step.js';
import type { Scope } from '../core/values/scope.js';
import { behaviourOf } from '../verbs/index.js';
import { compileStep, type State } from './compile.js';
import { FailIf } from './fail-if.js';
import { errorAt, StateLoop } from './state-loop.js';
import { type Round, StepRun } from './step-run.js';
import type { TaskContext } from './task-context.js';
import { WriteVerdicts } from './write-verdicts.js';

export interface Stop {
  /** The step is a block. Run its children here, then call it again. */
  round?: Round;
  error?: TaskError;
  /** The step's own, then those of the children that it ran itself. */
  results: StepResult[];
  /** Input may have reached the page. */
  mayHaveActed: boolean;
  /** It has left a list's first page, so doing it again would read only the rest. */
  hasPaged: boolean;
}

/** Runs a step until it ends or begins a round. `failIf` is checked in `taskScope`. */
export type Advance = (taskScope: Scope) => Promise<Stop>;

export class Stepper {
  /** One for the whole task, so that a write that is refused late still fails the step that sent it. */
  private readonly writes: WriteVerdicts;
  private latest?: StepRun;

  constructor(private readonly task: TaskContext) {
    this.writes = new WriteVerdicts(task);
  }

  /** With `endsTask`, the step passes only once every write so far has been sent and answered. */
  begin(step: Step, place: Round, endsTask: boolean, runsWhole = false): Advance {
    const { task, writes } = this;
    const runs: StepRun[] = [];
    let loop: StateLoop | undefined;
    const begin = (state: State, round = place) => {
      this.latest = new StepRun(state, round, task, writes);
      runs.push(this.latest);
      return this.latest;
    };
    // These decide for themselves what follows when a child fails.
    const recovers = step.optional || step.retries || behaviourOf(step).plansSteps;
    return async (taskScope) => {
      loop ??= new StateLoop([compileStep(step, String(step.at.line), task.spec.limits)], begin, task);
      let { error, round } = await loop.run(FailIf.watch(taskScope, task), !runsWhole && !recovers);
      this.latest = undefined;
      await task.reporting.done();
      if (!error && !round && endsTask)
        error = await writes.finish().then(
          () => undefined,
          (thrown) => errorAt(thrown, task.signal, task.spec.at),
        );
      if (error || endsTask) error = await task.users.checkLoginLasted(error);
      const results = runs.map(({ record }) => record.result);
      return {
        round,
        error,
        results,
        mayHaveActed: runs.some(mayHaveActed),
        hasPaged: runs.some((run) => task.state.midList.has(run)),
      };
    };
  }

  /** Ends the running step's wait for its target or its checks, unless that would make it retry or be skipped. */
  stopWaiting(): void {
    if (!this.latest) return;
    const { step, verb, record, deadline } = this.latest;
    const phase = record.result.phases.at(-1)?.phase;
    const isLooking = phase === 'locate' || phase === 'verify' || verb.waits;
    if (isLooking && !step.retries && !step.optional) deadline.expire();
  }
}

function mayHaveActed({ verb, record: { result } }: StepRun): boolean {
  if (verb.isReadOnly || 'children' in verb) return false;
  const phases = result.phases.map(({ phase }) => phase);
  // A click is never forced through what covers its target.
  return phases.includes('settle') || (phases.includes('act') && result.error?.code !== 'TARGET_COVERED');
}

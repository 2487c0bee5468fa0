// The machine's rules, with no browser, model or clock: where a task goes after each outcome.
import type { TaskError } from '../core/errors.js';
import type { Phase } from '../core/results.js';
import type { Machine, State } from './compile.js';

/** A list of sibling states, and the place in it. */
interface Frame {
  states: State[];
  index: number;
  phase: Phase;
  /** Attempts that have failed so far. */
  failures: number;
  /** One of them has acted, here or in a child. */
  hasActed?: boolean;
}

/** Outermost first. An empty stack has ended. */
export type Stack = readonly Frame[];

export type Outcome =
  | { type: 'done' }
  /** The step's `if` did not hold. */
  | { type: 'skip'; reason: string }
  /** A block wants one round of its children, or of states that it has just planned. */
  | { type: 'descend'; states?: State[] }
  /** `fatal` is the end of the whole task, which no retry or `optional` can take back. */
  | { type: 'fail'; error: TaskError; fatal: boolean };

export type Effect =
  | { type: 'begin'; state: State }
  | { type: 'retry'; error: TaskError }
  | { type: 'end'; status: 'passed' }
  | { type: 'end'; status: 'skipped'; reason: string }
  | { type: 'end'; status: 'failed'; error: TaskError };

export interface Transition {
  stack: Stack;
  /** To be done in order, before the phase that `position` gives. */
  effects: Effect[];
  /** Why the task ended badly. */
  error?: TaskError;
}

export function start({ states }: Pick<Machine, 'states'>): Transition {
  return enter([], states, 0, []);
}

/** The state and phase to perform next; undefined once the task has ended. */
export function position(stack: Stack): { state: State; phase: Phase } | undefined {
  const frame = stack.at(-1);
  const state = frame?.states[frame.index];
  return frame && state && { state, phase: frame.phase };
}

export function transition(stack: Stack, outcome: Outcome): Transition {
  const [outer, frame] = [stack.slice(0, -1), stack.at(-1)];
  const state = frame?.states[frame.index];
  if (!frame || !state) throw new Error('The task has already ended.');
  const leave = (effect: Effect) => enter(outer, frame.states, frame.index + 1, [effect]);

  switch (outcome.type) {
    case 'descend':
      return enter(stack, outcome.states ?? state.children, 0, []);
    case 'skip':
      return leave({ type: 'end', status: 'skipped', reason: outcome.reason });
    case 'done': {
      const phase = state.phases[state.phases.indexOf(frame.phase) + 1];
      if (phase) return { stack: [...outer, { ...frame, phase }], effects: [] };
      // A block that has changed something can no longer be skipped as optional.
      const blocks = state.changes ? outer.map((each) => ({ ...each, hasActed: true })) : outer;
      return enter(blocks, frame.states, frame.index + 1, [{ type: 'end', status: 'passed' }]);
    }
    case 'fail':
      return fail(outer, frame, state, outcome);
  }
}

function fail(
  outer: Stack,
  frame: Frame,
  state: State,
  outcome: Extract<Outcome, { type: 'fail' }>,
): Transition {
  const { error, fatal } = outcome;
  const hasActed =
    frame.hasActed || error.details.isAfterInput || frame.phase === 'settle' || frame.phase === 'verify';
  if (!fatal && frame.failures < (state.step.retries ?? 0)) {
    // An `if` that held is not asked again: the failed attempt may have changed the page under it.
    const phase = state.phases.find((each) => each !== 'guard' || frame.phase === 'guard') ?? 'act';
    return {
      stack: [...outer, { ...frame, phase, failures: frame.failures + 1, hasActed }],
      effects: [{ type: 'retry', error }],
    };
  }
  // `optional` skips a step that could not act, but never one that acted and then failed.
  if (!fatal && state.step.optional && error.status === 'failed' && !hasActed) {
    const reason = `Optional, and not done. ${error.message}`;
    return enter(outer, frame.states, frame.index + 1, [{ type: 'end', status: 'skipped', reason }]);
  }

  const ending: Effect = { type: 'end', status: 'failed', error };
  const parent = outer.at(-1);
  if (!parent) return { stack: [], effects: [ending], error };
  if (!fatal && position(outer)?.state.recovers) return { stack: outer, effects: [ending] };
  const rest = transition(outer.with(-1, { ...parent, hasActed: parent.hasActed || hasActed }), outcome);
  return { ...rest, effects: [ending, ...rest.effects] };
}

/** After the last sibling, the parent's `act` runs again, to start another round or to finish. */
function enter(outer: Stack, states: State[], index: number, effects: Effect[]): Transition {
  const state = states[index];
  if (!state) return { stack: outer, effects };
  const frame: Frame = { states, index, phase: state.phases[0], failures: 0 };
  return { stack: [...outer, frame], effects: [...effects, { type: 'begin', state }] };
}

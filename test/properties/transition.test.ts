// Random machines are given random outcomes, and what they then did is held to the rules.
import { expect, test } from 'vitest';
import { TaskError } from '../../src/core/errors.js';
import { position, start, transition } from '../../src/machine/transition.js';
import { fc } from './support.js';

const step = fc.record({ optional: fc.boolean(), retries: fc.constantFrom(0, 0, 1, 2) });
const { states } = fc.letrec((tie) => ({
  states: fc.array(fc.oneof({ maxDepth: 3 }, tie('action'), tie('control')), { minLength: 1, maxLength: 3 }),
  action: fc.record({
    step,
    phases: fc.constantFrom(
      ['act'],
      ['locate', 'act', 'settle', 'verify'],
      ['guard', 'act', 'settle', 'verify'],
    ),
  }),
  control: fc.record({
    step,
    phases: fc.constantFrom(['act'], ['guard', 'act', 'verify']),
    children: tie('states'),
  }),
}));
const luck = fc.array(
  fc.constantFrom(...Array(7).fill('done'), 'skip', 'failed', 'failed', 'error', 'fatal'),
  {
    minLength: 20,
    maxLength: 60,
  },
);

function outcomeOf(word, visit, phase) {
  if (['failed', 'error', 'fatal'].includes(word)) {
    const error = new TaskError(word === 'error' ? 'MODEL_ERROR' : 'CHECK_FAILED', word);
    return { type: 'fail', error, fatal: word === 'fatal' };
  }
  if (word === 'skip' && phase === 'guard') return { type: 'skip', reason: 'no' };
  const wantsRound = phase === 'act' && visit.state.children && visit.rounds++ % 2 === 0;
  return { type: wantsRound ? 'descend' : 'done' };
}

/** Runs the machine to its end. A visit is one time that a step began, with the phases that it performed. */
function run(machine, words) {
  const [visits, open, performed] = [[], [], []];
  let move = start({ states: machine });
  for (;;) {
    for (const effect of move.effects) {
      if (effect.type === 'end') open.pop().status = effect.status;
      if (effect.type !== 'begin') continue;
      visits.push({ state: effect.state, parent: open.at(-1), rounds: 0, phases: [] });
      open.push(visits.at(-1));
    }
    const next = position(move.stack);
    expect(next?.state).toBe(open.at(-1)?.state);
    if (!next) return { visits, performed, error: move.error };
    const outcome = outcomeOf(words[performed.length], open.at(-1), next.phase);
    performed.push({ visit: open.at(-1), phase: next.phase, outcome });
    open.at(-1).phases.push(next.phase);
    expect(performed.length).toBeLessThan(10_000);
    move = transition(Object.freeze(move.stack.map(Object.freeze)), outcome);
  }
}

const always = (rule) =>
  fc.assert(fc.property(states, luck, (machine, words) => rule(run(machine, words), machine)));
const lineage = (visit) => (visit ? [visit, ...lineage(visit.parent)] : []);

test('a task passes exactly when each of its steps, in order, has passed or been skipped', () =>
  always(({ visits, error }, machine) => {
    const own = visits.filter(({ parent }) => !parent);
    expect(own.map(({ state }) => state)).toEqual(machine.slice(0, own.length));
    expect(!error).toBe(own.length === machine.length && own.every(({ status }) => status !== 'failed'));
  }));

test('a step passes only after all its phases, one after the other', () =>
  always(({ visits }) => {
    for (const { state, phases, status } of visits.filter(({ state }) => !state.children)) {
      const wanted = state.phases.filter((phase) => phase !== 'guard');
      if (status === 'passed') expect(phases.slice(-wanted.length)).toEqual(wanted);
    }
  }));

test('an action is sent no more often than its retries allow', () =>
  always(({ visits }) => {
    for (const { state, phases } of visits.filter(({ state }) => !state.children))
      expect(phases.filter((phase) => phase === 'act').length).toBeLessThanOrEqual(state.step.retries + 1);
  }));

test('a fatal failure is the last thing that happens, and ends the task', () =>
  always(({ performed, error }) => {
    const index = performed.findIndex(({ outcome }) => outcome.fatal);
    if (index >= 0) expect([performed.length, error?.message]).toEqual([index + 1, 'fatal']);
  }));

test('what was done and went wrong is made good only by a retry that passes', () =>
  always(({ performed, error }) => {
    if (error) return;
    for (const { visit, phase, outcome } of performed) {
      if (outcome.type !== 'fail' || (phase !== 'settle' && phase !== 'verify')) continue;
      expect(lineage(visit).find(({ status }) => status !== 'failed').status).toBe('passed');
    }
  }));

test('what could not be judged is never excused', () =>
  always(({ visits, performed }) => {
    for (const visit of visits.filter(({ status }) => status === 'skipped'))
      expect(
        performed.findLast((each) => lineage(each.visit).includes(visit)).outcome.error?.status,
      ).not.toBe('error');
  }));

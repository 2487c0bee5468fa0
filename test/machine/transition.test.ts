import { expect, test } from 'vitest';
import { TaskError } from '../../src/core/errors.js';
import { position, start, transition } from '../../src/machine/transition.js';

const state = (id, step = {}, children = [], phases = ['locate', 'act', 'verify']) => ({
  id,
  step,
  children,
  phases,
});
const loop = (id, step, children) => state(id, step, children, ['act']);

const done = { type: 'done' };
const descend = { type: 'descend' };
const fail = (code = 'TARGET_NOT_FOUND', fatal = false) => ({
  type: 'fail',
  error: new TaskError(code, code),
  fatal,
});

/** Feeds the outcomes in, and tells where the machine was and what ended. */
function trace(states, outcomes) {
  const told = [];
  let move = start({ states });
  for (const outcome of outcomes) {
    const { state, phase } = position(move.stack);
    move = transition(Object.freeze(move.stack.map(Object.freeze)), outcome);
    told.push(
      `${state.id}:${phase}`,
      ...move.effects.flatMap((effect) => (effect.type === 'begin' ? [] : (effect.status ?? effect.type))),
    );
  }
  return [...told, position(move.stack) ? 'running' : (move.error?.code ?? 'end')].join(' ');
}

test('steps go through their phases in order', () => {
  expect(trace([state('a'), state('b')], Array(6).fill(done))).toBe(
    'a:locate a:act a:verify passed b:locate b:act b:verify passed end',
  );
});

test('a failure ends the task, and is not tried again unasked', () => {
  expect(trace([state('a'), state('b')], [done, fail('ACTION_FAILED')])).toBe(
    'a:locate a:act failed ACTION_FAILED',
  );
});

test('a retry starts after the guard, and retries run out', () => {
  const guarded = state('a', { retries: 1 }, [], ['guard', 'act']);
  expect(trace([guarded], [done, fail(), fail()])).toBe('a:guard a:act retry a:act failed TARGET_NOT_FOUND');
});

test('optional excuses a miss, but no error and no failed verification', () => {
  const states = [state('a', { optional: true })];
  expect(trace(states, [fail()])).toBe('a:locate skipped end');
  expect(trace(states, [fail('MODEL_ERROR')])).toBe('a:locate failed MODEL_ERROR');
  expect(trace(states, [done, done, fail('CHECK_FAILED')])).toBe(
    'a:locate a:act a:verify failed CHECK_FAILED',
  );
});

test('nor is an action excused because its retry missed, or because it is in an optional loop', () => {
  const wrong = [done, done, fail('CHECK_FAILED')];
  expect(trace([state('a', { optional: true, retries: 1 })], [...wrong, fail()])).toMatch(
    /failed TARGET_NOT_FOUND$/,
  );
  const states = [loop('a', { optional: true }, [state('a.1')])];
  expect(trace(states, [descend, ...wrong])).toMatch(/failed failed CHECK_FAILED$/);
  expect(trace(states, [descend, fail()])).toMatch(/failed skipped end$/);
});

test('nor is a block that fails once it has changed something, or a step whose input was sent', () => {
  const block = (changes) => [loop('a', { optional: true }, [{ ...state('a.1'), changes }, state('a.2')])];
  const outcomes = [descend, done, done, done, fail()];
  expect(trace(block(true), outcomes)).toMatch(/failed failed TARGET_NOT_FOUND$/);
  expect(trace(block(undefined), outcomes)).toMatch(/failed skipped end$/);
  const late = { ...fail(), error: new TaskError('ACTION_FAILED', 'No file came.', { isAfterInput: true }) };
  expect(trace([state('a', { optional: true })], [done, late])).toMatch(/failed ACTION_FAILED$/);
});

test('a loop is asked again after each round', () => {
  const states = [loop('a', {}, [loop('a.1', {}, [])])];
  expect(trace(states, [descend, done, descend, done, done])).toBe(
    'a:act a.1:act passed a:act a.1:act passed a:act passed end',
  );
});

test("a child's failure is its parent's, which may retry", () => {
  const states = [loop('a', { retries: 1 }, [state('a.1')])];
  expect(trace(states, [descend, fail(), descend, fail()])).toBe(
    'a:act a.1:locate failed retry a:act a.1:locate failed failed TARGET_NOT_FOUND',
  );
});

test('nothing takes back a fatal failure', () => {
  const lenient = { retries: 5, optional: true };
  expect(trace([loop('a', lenient, [state('a.1', lenient)])], [descend, fail('TIMEOUT', true)])).toBe(
    'a:act a.1:locate failed failed TIMEOUT',
  );
});

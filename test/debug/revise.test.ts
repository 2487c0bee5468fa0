import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryFor } from '../../src/debug/entry.js';
import { revise } from '../../src/debug/revise.js';

const at = { file: 'task.yaml', line: 1, column: 1, source: '' };

/** `click A`, `fill A=1`, `goto /a` or `expect A`. */
function entry(written) {
  const [verb, value, typed] = written.split(/[ =]/);
  const arg = { goto: value, expect: [{ kind: 'see', args: value, at }] }[verb] ?? [{ by: 'words', value }];
  return entryFor({ verb, args: { [verb]: arg, with: typed }, at }, {});
}

function progress(done, todo) {
  return {
    entries: [...done.map((each) => ({ ...entry(each), state: 'done' })), ...todo.map(entry)],
    absent: [],
  };
}

test.each([
  [
    'a step inserted at the failure',
    ['click A'],
    ['click X'],
    ['click A', 'click N', 'click X'],
    ['click N', 'click X'],
    [],
  ],
  [
    'a step inserted before an action',
    ['click A'],
    ['click X'],
    ['click N', 'click A', 'click X'],
    ['click X'],
    ['behind'],
  ],
  ['a deleted action', ['click A', 'click B'], ['click X'], ['click B', 'click X'], ['click X'], []],
  [
    'an action moved to the end',
    ['click A'],
    ['click X', 'click Y'],
    ['click X', 'click Y', 'click A'],
    ['click X', 'click Y'],
    ['moved'],
  ],
  ['an edited action', ['click A'], ['click X'], ['click B', 'click X'], ['click X'], ['edited']],
  [
    'a new value in a form',
    ['fill A=1', 'fill B=1', 'expect C'],
    [],
    ['fill A=2', 'fill B=1', 'expect C'],
    ['fill A=2', 'expect C'],
    [],
  ],
  [
    'a new value in a form that was sent',
    ['fill A=1', 'click B'],
    [],
    ['fill A=2', 'click B'],
    [],
    ['behind'],
  ],
  ['a new first page', ['goto /a'], ['click X'], ['goto /b', 'click X'], ['goto /b', 'click X'], []],
  ['a new first page after typing', ['goto /a', 'fill A=1'], [], ['goto /b', 'fill A=1'], [], ['behind']],
])('%s', (_, done, todo, edited, runs, remarks) => {
  const revision = revise(progress(done, todo), edited.map(entry));
  expect(edited.filter((_, index) => revision.entries[index].state === 'todo')).toEqual(runs);
  expect(revision.remarks.map(({ why }) => why)).toEqual(remarks);
});

test('however the steps are cut and shuffled over two saves, an action that has run is not one to do', () => {
  const steps = ['click A', 'click B', 'click C', 'fill D=1', 'goto /e', 'expect F', 'click G'];
  const some = fc.shuffledSubarray(steps);
  fc.assert(
    fc.property(some, fc.nat(7), some, some, (first, count, second, third) => {
      const done = first.slice(0, count);
      const revision = revise(
        revise(progress(done, first.slice(count)), second.map(entry)),
        third.map(entry),
      );
      const todo = third.filter((_, index) => revision.entries[index].state === 'todo');
      expect(todo.filter((step) => step.startsWith('click') && done.includes(step))).toEqual([]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('an action in the place of one that has run and one that has not is left for the person to judge', () => {
  const { added, absent } = revise(progress(['click A'], ['click X']), [entry('click Y')]);
  expect(added).toEqual([entry('click Y').step]);
  expect(absent.map(({ step }) => step)).toEqual([entry('click A').step]);
});

import { expect, test } from 'vitest';
import { pathOf } from '../../src/report/viewer/path.js';
import { step } from './sample.js';

const depthOf = (id) => id.split('.').length - 1;

/** Steps are written `id` or `id@round`. Rounds come back in brackets, and unreached states with a `?`. */
function drawn(outline, steps) {
  const draw = (visits) =>
    visits
      .map(
        ({ id, step, rounds }) =>
          `${id}${step ? '' : '?'}${rounds.map((round) => `[${draw(round)}]`).join('')}`,
      )
      .join(' ');
  return draw(
    pathOf({
      outline: outline.split(' ').map((id) => ({ id, name: id, depth: depthOf(id) })),
      steps: steps.split(' ').map((text) => {
        const [id, round] = text.split('@');
        return step({ id, depth: depthOf(id), round: round && Number(round) });
      }),
    }),
  );
}

test('states that were not reached stand between the failure and the clean-up', () => {
  expect(drawn('1 2 2.1 accept finally', '1 finally')).toBe('1 2?[2.1?] accept? finally');
});

test('each round of a loop has its own steps, nested loops too', () => {
  expect(drawn('1 1.1 1.1.1 1.2 2', '1 1.1@1 1.1.1@1 1.1.1@2 1.2@1 1.1@2 1.1.1@1')).toBe(
    '1[1.1[1.1.1][1.1.1] 1.2][1.1[1.1.1] 1.2?] 2?',
  );
});

test('steps that the outline does not know keep their place', () => {
  expect(drawn('1 2', 'open 1 1.1 1.2')).toBe('open 1[1.1 1.2] 2?');
});

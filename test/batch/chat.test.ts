import { expect, test } from 'vitest';
import { trial } from '../../bench/kills/trial.js';

test('faults and kills leave one result for each question, and only whole answers in data/', async () => {
  expect(await trial({ count: 6, kills: 2 })).toMatchObject({
    exitCode: 0,
    killed: { runs: 2 },
    resultLines: 6,
    questionsWithResult: 6,
    dataLines: 6,
    wrongAnswers: 0,
  });
}, 240_000);

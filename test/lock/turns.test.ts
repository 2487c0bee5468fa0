import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Turns } from '../../src/lock/draft.js';

const [ann, bob] = [{}, {}];

test('a task waits until the one that came to the step first has ended', async () => {
  const turns = new Turns();
  await turns.wait(ann, 'step');
  const waiting = turns.wait(bob, 'step').then(() => 'went on');
  expect(await Promise.race([waiting, setImmediate('waits')])).toBe('waits');
  turns.end(ann);
  expect(await waiting).toBe('went on');
});

test('two tasks never wait for each other', async () => {
  const turns = new Turns();
  await Promise.all([turns.wait(ann, 'one'), turns.wait(bob, 'two')]);
  const both = Promise.all([turns.wait(ann, 'two'), turns.wait(bob, 'one')]).then(() => 'went on');
  expect(await Promise.race([both, setImmediate('waits')])).toBe('went on');
});

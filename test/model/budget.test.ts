import { expect, test } from 'vitest';
import { fails, yes } from '../support/stand-in-model.js';
import { QUOTE, startRun } from './support.js';

test('calls, tokens and cost are counted for each task', async () => {
  const { ask, task, calls } = await startRun([yes(QUOTE)], { prices: { input: 2, output: 10 } });
  const [busy, idle] = [task(), task()];
  await ask({}, busy);
  await ask({}, busy);
  expect(busy.usage).toEqual({ calls: 2, inputTokens: 200, outputTokens: 40, cost: 0.0008 });
  expect(idle.usage.calls).toBe(0);
  expect(calls[0]).toMatchObject({
    purpose: 'judge',
    model: 'stand-in',
    prompt: expect.stringContaining('The order went through'),
    reply: expect.stringContaining(QUOTE),
    inputTokens: 100,
    outputTokens: 20,
  });
});

test('retries count against limits.modelCalls', async () => {
  const { ask, task, requests } = await startRun([fails(503, 'Slow down', { 'retry-after': '0' })]);
  await expect(ask({}, task({ limits: { modelCalls: 2 } }))).rejects.toMatchObject({
    code: 'MODEL_BUDGET',
    message: expect.stringMatching(/limits\.modelCalls is 2.*answered 503: Slow down/s),
  });
  expect(requests).toHaveLength(2);
});

test('a prompt that limits.tokens cannot cover is not sent', async () => {
  const { ask, task, requests } = await startRun([yes(QUOTE)]);
  await expect(ask({}, task({ limits: { tokens: 100 } }))).rejects.toMatchObject({ code: 'MODEL_BUDGET' });
  expect(requests).toHaveLength(0);
});

test('a reply is allowed only the tokens that are left', async () => {
  const { ask, task, requests } = await startRun([yes(QUOTE)]);
  await ask({}, task({ limits: { tokens: 1000 } }));
  expect(requests[0].body.max_tokens).toBeLessThan(900);
});

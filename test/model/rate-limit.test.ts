import { expect, test, vi } from 'vitest';
import { Countdown } from '../../src/core/deadline.js';
import { depending, fails, http, yes } from '../support/stand-in-model.js';
import { QUOTE, startRun } from './support.js';

// Here a minute lasts 300 ms.
vi.mock('../../src/core/waits/model.js', async (original) => ({
  ...(await original()),
  RATE_LIMIT_FIRST_PAUSE_MS: 5,
  RATE_LIMIT_LONGEST_PAUSE_MS: 100,
  RATE_LIMIT_PATIENCE_MS: 1500,
}));

const SLOW_DOWN = fails(429, 'Slow down');
const DASHSCOPE = http(429, {
  error: {
    type: 'insufficient_quota',
    message: 'You exceeded your current quota. See https://help.example.com/error-code#token-limit',
  },
});
const times = (count, reply) => Array(count).fill(reply);

test.each([
  ['a 429 with no Retry-After', SLOW_DOWN],
  ["DashScope's throttle", DASHSCOPE],
  ['a 402 with Retry-After', fails(402, 'In-flight budget used', { 'retry-after': '0' })],
])('%s is waited out, and uses up no calls', async (_, refusal) => {
  const { ask, task } = await startRun([...times(5, refusal), yes(QUOTE)]);
  const model = task({ limits: { modelCalls: 1 } });
  expect(await ask({}, model)).toMatchObject({ answer: 'yes' });
  expect(model.usage.calls).toBe(1);
});

test('tasks share the wait, and only one at a time tries', async () => {
  const { ask, server } = await startRun([yes(QUOTE)]);
  await ask();
  let [open, most, refused] = [0, 0, 0];
  server.reply(async (response, request) => {
    if (++refused > 9) return yes(QUOTE)(response, request);
    // The first five left together, before any knew of the limit.
    if (refused > 5) most = Math.max(most, ++open);
    await new Promise(setImmediate);
    open = 0;
    return SLOW_DOWN(response, request);
  });
  expect(await Promise.all(times(5, {}).map((each) => ask(each)))).toHaveLength(5);
  expect(most).toBe(1);
});

test('a task that comes during the pause sends nothing until it is over', async () => {
  const arrivals = [];
  const { ask, calls } = await startRun([
    depending(() =>
      arrivals.push(performance.now()) > 1 ? yes(QUOTE) : fails(429, 'Later', { 'retry-after': '0.4' }),
    ),
  ]);
  const first = ask();
  await expect.poll(() => calls.length, { interval: 5 }).toBeGreaterThan(0);
  await Promise.all([first, ask()]);
  expect(Math.min(...arrivals.slice(1)) - arrivals[0]).toBeGreaterThan(390);
});

test("every waiting task's clock is stopped, and starts again", async () => {
  const { ask, task } = await startRun([fails(429, 'Later', { 'retry-after': '1.2' }), yes(QUOTE)]);
  const ended = [];
  const asking = [0, 1].flatMap((index) => {
    const clock = new Countdown(1000, () => ended.push(index));
    const model = task({ pause: (wait) => clock.pausedDuring(wait) });
    return [ask({}, model), ask({}, model)];
  });
  await Promise.all(asking);
  expect(ended).toEqual([]);
  await expect.poll(() => ended.length, { timeout: 5000 }).toBe(2);
});

test.each([
  ['that does not end', SLOW_DOWN],
  ['for the day', fails(429, 'Slow down', { 'retry-after': '40000' })],
])('a limit %s fails every task, and is tried again later', async (_, refusal) => {
  const { ask, server } = await startRun([refusal]);
  for (const { reason } of await Promise.allSettled([ask(), ask(), ask()]))
    expect(reason).toMatchObject({
      code: 'MODEL_ERROR',
      message: expect.stringMatching(/Slow down\n.*lasts for more/),
    });
  server.reply(yes(QUOTE));
  await expect.poll(() => ask().catch(() => {})).toMatchObject({ answer: 'yes' });
});

test('a task that is stopped in the line holds up nobody', async () => {
  const { ask, task, calls } = await startRun([fails(429, 'Later', { 'retry-after': '0.3' }), yes(QUOTE)]);
  const stop = new AbortController();
  const [first, second] = [ask({}, task({ signal: stop.signal })), ask()];
  await expect.poll(() => calls.length, { interval: 5 }).toBeGreaterThan(0);
  stop.abort(new Error('Stopped'));
  await first.catch(() => {});
  expect(await second).toMatchObject({ answer: 'yes' });
});

import { expect, test } from 'vitest';
import { depending, fails, http, says, yes } from '../support/stand-in-model.js';
import { QUOTE, startRun } from './support.js';

const limitsOf = (requests) => requests.map(({ body }) => body.max_tokens);
const CUT_OFF = says('', 'length');

test('a longer reply is asked for only as far as the context allows', async () => {
  const refusal = fails(
    400,
    "'max_tokens' or 'max_completion_tokens' is too large: 8192. This model's maximum context length is 4096 tokens",
  );
  const vllm = depending(({ body }) => (body.max_tokens > 3700 ? refusal : yes(QUOTE)));
  const { ask, requests } = await startRun([CUT_OFF, vllm]);
  await ask();
  await ask();
  const [, , fitted] = limitsOf(requests);
  expect(limitsOf(requests)).toEqual([1024, 8192, fitted, fitted]);
  expect(fitted).toBeGreaterThan(3000);
});

test('a longer reply that did not help is not kept', async () => {
  const { ask, requests } = await startRun([CUT_OFF, CUT_OFF, yes(QUOTE)]);
  await expect(ask()).rejects.toThrow(/cut off/);
  await ask();
  expect(limitsOf(requests)).toEqual([1024, 8192, 1024]);
});

test.each([
  ['Invalid max_tokens value, the valid range of max_tokens is [1, 4000]', 4000],
  ['max_tokens is too large: 8192. This model supports at most 4000 completion tokens', 4000],
  ['`max_tokens` must be less than or equal to `4000`, which is less than the `context_window`', 4000],
  ['max_tokens is above the limit', 4096],
])('"%s" lowers it, and changes nothing else', async (message, limit) => {
  const { ask, requests } = await startRun([CUT_OFF, fails(400, message), yes(QUOTE)]);
  await ask();
  expect(requests.at(-1).body).toMatchObject({ max_tokens: limit, response_format: { type: 'json_schema' } });
});

test('a 400 for a reply that ran out of tokens is a cut-off', async () => {
  const message = 'Could not finish the message because max_tokens or model output limit was reached.';
  const { ask, requests } = await startRun([fails(400, message), yes(QUOTE)]);
  await ask();
  expect(limitsOf(requests)).toEqual([1024, 8192]);
});

test.each([
  ['a message', fails(400, "This model's maximum context length is 6000 tokens."), 9500],
  [
    'a field',
    http(400, { error: { type: 'exceed_context_size_error', message: 'Too long', n_ctx: 6000 } }),
    9500,
  ],
  [
    'a limit per minute',
    fails(429, 'Request too large on tokens per min (TPM): Limit 6000, Requested 9000'),
    9500,
  ],
  ['the list of models', fails(400, 'The prompt is too long'), 7000],
])('a smaller context is learnt from %s, and the work is done again', async (_, refusal, room) => {
  const { ask, task, server } = await startRun(
    [depending(({ prompt }) => (prompt.length > 24_000 ? refusal : yes(QUOTE)))],
    {
      contextTokens: 32_000,
    },
  );
  server.listed.push({ id: 'other', max_model_len: 3000 }, { id: 'stand-in', max_model_len: 5000 });
  const model = task();
  expect(model.pageRoom).toBe(30_000);
  const evidence = [{ label: 'the page', text: `${QUOTE}\n${'Other words are here.\n'.repeat(1500)}` }];
  expect(await model.refitting(() => ask({ evidence }, model))).toMatchObject({
    answer: 'yes',
    quote: QUOTE,
  });
  expect(task().pageRoom).toBeCloseTo(room, -3);
});

test('a picture that is too large leaves the context as it was', async () => {
  const { ask, task } = await startRun([fails(413, 'Payload too large')], { contextTokens: 32_000 });
  await expect(ask({ image: Buffer.from('a picture') })).rejects.toThrow('answered 413');
  expect(task().pageRoom).toBe(30_000);
});

test('a provider that refuses every length is not asked for ever', async () => {
  const { ask, task, requests } = await startRun([fails(400, 'The prompt is too long')]);
  const model = task();
  await expect(model.refitting(() => ask({}, model))).rejects.toThrow(/model\.contextTokens/);
  expect(requests.length).toBeLessThan(5);
});

import { describe, expect, test } from 'vitest';
import { TaskError } from '../../src/core/errors.js';
import { fails, http, neverEnds, says, yes } from '../support/stand-in-model.js';
import { QUOTE, startRun, YES } from './support.js';

const modelError = (message) => ({
  code: 'MODEL_ERROR',
  status: 'error',
  message: expect.stringMatching(message),
});
const AT_ONCE = { 'retry-after': '0' };

describe('passing trouble is tried again', () => {
  test.each([
    ['503', fails(503, 'Loading model')],
    ['an error inside a 200', http(200, { error: { code: 502, message: 'Upstream' } })],
    ['an empty body', http(200, '\n\n')],
    ['a dropped connection', (response) => void response.destroy()],
    ['a broken-off reply', says(YES, 'insufficient_system_resource')],
  ])('%s', async (_, reply) => {
    const { ask, calls } = await startRun([reply, yes(QUOTE)]);
    expect(await ask()).toMatchObject({ answer: 'yes' });
    expect(calls.map((call) => Boolean(call.trouble))).toEqual([true, false]);
  });

  test.each([
    ['Retry-After', fails(429, 'Slow down', { 'retry-after': '1' })],
    ['retryDelay', http(429, [{ error: { message: 'Quota', details: [{ retryDelay: '1s' }] } }])],
  ])('after the wait that %s asks for', async (_, reply) => {
    const { ask } = await startRun([reply, yes(QUOTE)]);
    const started = performance.now();
    await ask();
    expect(performance.now() - started).toBeGreaterThan(990);
  });

  test.each([
    [http(502, '<html><title>Bad Gateway</title></html>', AT_ONCE), /502: a web page, "Bad Gateway"/],
    [http(200, '<!doctype html><title>Sign in</title>'), /"Sign in"\n.*Check OPENAI_BASE_URL/],
  ])('but not for ever %#', async (reply, message) => {
    const { ask, requests } = await startRun([reply]);
    await expect(ask()).rejects.toMatchObject(modelError(message));
    expect(requests).toHaveLength(4);
  });
});

test.each([
  ['a bad key', fails(401, 'Unauthorized'), /Check OPENAI_API_KEY/],
  ['a bad key, as a 400', http(400, [{ error: { message: 'API key not valid.' } }]), /Check OPENAI_API_KEY/],
  ['a spent balance', fails(402, 'Insufficient Balance'), /balance or quota is used up/],
  [
    'a spent quota',
    http(429, { error: { type: 'insufficient_quota', message: 'Pay up' } }),
    /Pay up\n.*used up/,
  ],
  ['an unknown model', fails(404, 'model not found'), /Check TASKRUN_MODEL/],
  ['an unknown model, as a 400', fails(400, 'Model Not Exist'), /Check TASKRUN_MODEL/],
])('%s costs the whole run one request', async (_, reply, message) => {
  const { ask, requests } = await startRun([reply]);
  const outcomes = await Promise.allSettled([ask(), ask(), ask()]);
  for (const { reason } of outcomes) expect(reason).toMatchObject(modelError(message));
  expect(requests).toHaveLength(1);
});

test.each([
  ['with an empty message', says(null, 'content_filter: PROHIBITED_CONTENT')],
  ['with no message', http(200, { choices: [{ finish_reason: 'content_filter: OTHER' }] })],
  ['after an answer', says(YES, 'content_filter: RECITATION')],
])("Gemini's content filter is named, %s", async (_, reply) => {
  const { ask, requests } = await startRun([reply]);
  await expect(ask()).rejects.toMatchObject(modelError(/content filter/));
  expect(requests).toHaveLength(1);
});

test('a prompt over the context names the setting', async () => {
  const { ask } = await startRun([
    http(400, { error: { type: 'exceed_context_size_error', message: 'Too long' } }),
  ]);
  await expect(ask()).rejects.toMatchObject(modelError(/model\.contextTokens/));
});

test('a server that is down is named', async () => {
  const { ask, server } = await startRun([]);
  await server.close();
  await expect(ask()).rejects.toMatchObject(modelError(/reached at http:\/\/127.*ECONNREFUSED/));
});

describe('a body that never ends', () => {
  test('stops at the timeout', async () => {
    const { ask } = await startRun([neverEnds], { timeout: 300 });
    await expect(ask()).rejects.toMatchObject(modelError(/did not finish its reply in 300ms/));
  });

  test('stops at a size, if it floods', async () => {
    const { ask } = await startRun([(response) => void response.write(' '.repeat(3_000_000))]);
    await expect(ask()).rejects.toMatchObject(modelError(/over 2 MB/));
  });
});

describe('an abort', () => {
  const interrupted = new TaskError('INTERRUPTED', 'Stopped.');

  test('ends a request, and the wait of a task behind it', async () => {
    const { ask, task, requests } = await startRun([neverEnds]);
    const controllers = [new AbortController(), new AbortController()];
    const [first, second] = controllers.map(({ signal }) => ask({}, task({ signal })));
    await expect.poll(() => requests.length).toBe(1);
    controllers[1].abort(interrupted);
    await expect(second).rejects.toBe(interrupted);
    controllers[0].abort(interrupted);
    await expect(first).rejects.toBe(interrupted);
  });

  test("for the task's time limit is the model's trouble, not the site's", async () => {
    const { ask, task, calls } = await startRun([fails(429, 'Later', { 'retry-after': '60' })]);
    const controller = new AbortController();
    const asking = ask({}, task({ signal: controller.signal }));
    await expect.poll(() => calls.length).toBe(1);
    controller.abort(new TaskError('TIMEOUT', 'Out of time.'));
    await expect(asking).rejects.toMatchObject(modelError(/had not answered when the time ran out/));
  });
});

describe('the API key is in no error or event', () => {
  test.each(['sk-live-0123456789', 'k3y'])('when the provider repeats %s', async (apiKey) => {
    const { ask, calls, requests } = await startRun([fails(401, `Incorrect API key provided: ${apiKey}.`)], {
      apiKey,
    });
    const { message } = await ask().catch((error) => error);
    expect(requests[0].headers.authorization).toBe(`Bearer ${apiKey}`);
    expect(message).toContain('provided: [secret]');
    expect(message + JSON.stringify(calls)).not.toContain(apiKey);
  });

  test.each(['sk-live-01234\n56789', 'sk-live-01234…56789'])('when it cannot be sent: %j', async (apiKey) => {
    const { ask, calls } = await startRun([yes()], { apiKey });
    const { message } = await ask().catch((error) => error);
    expect(message).toMatch(/OPENAI_API_KEY has/);
    expect(message + JSON.stringify(calls)).not.toContain('01234');
  });
});

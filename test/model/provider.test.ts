import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { depending, fails, http, yes } from '../support/stand-in-model.js';
import { QUOTE, startRun } from './support.js';

const image = Buffer.from('a picture');
const formatOf = (body) => body.response_format?.type;
const refusing = (objects, reply) => depending((request) => (objects(request) ? reply : yes(QUOTE)));

describe('a refusal is met once a run, with tasks in parallel', () => {
  test.each([
    [
      'JSON schema',
      ({ body }) => formatOf(body) === 'json_schema',
      fails(400, 'This response_format type is unavailable now'),
      { response_format: { type: 'json_object' } },
    ],
    [
      'JSON schema, in words that name nothing',
      ({ body }) => formatOf(body) === 'json_schema',
      http(422, 'Bad input'),
      { response_format: { type: 'json_object' } },
    ],
    [
      'max_tokens',
      ({ body }) => 'max_tokens' in body,
      fails(400, "Unsupported parameter: 'max_tokens' is not supported with this model"),
      { max_completion_tokens: 1024, temperature: 0 },
    ],
    [
      'temperature, in an array',
      ({ body }) => 'temperature' in body,
      http(400, [{ error: { message: 'Unknown name "temperature": Cannot find field' } }]),
      { response_format: { type: 'json_schema' } },
    ],
    [
      'temperature, inside a 200',
      ({ body }) => 'temperature' in body,
      http(200, {
        error: { code: 400, message: 'Provider error', metadata: { raw: 'temperature must be 1' } },
      }),
      { response_format: { type: 'json_schema' } },
    ],
    [
      'thinking',
      ({ body }) => body.enable_thinking !== false,
      fails(400, 'parameter.enable_thinking must be set to false for non-streaming calls'),
      { enable_thinking: false },
    ],
  ])('%s', async (_, objects, refusal, lastBody) => {
    const { ask, requests } = await startRun([refusing(objects, refusal)]);
    const verdicts = await Promise.all([ask(), ask(), ask()]);
    expect(verdicts.map(({ quote }) => quote)).toEqual([QUOTE, QUOTE, QUOTE]);
    expect(requests).toHaveLength(4);
    expect(requests[3].body).toMatchObject(lastBody);
  });

  test('every JSON mode', async () => {
    const { ask, requests } = await startRun([
      refusing(({ body }) => formatOf(body), fails(400, 'No response_format')),
    ]);
    await Promise.all([ask(), ask()]);
    expect(requests.map(({ body }) => formatOf(body))).toEqual([
      'json_schema',
      'json_object',
      undefined,
      undefined,
    ]);
  });

  test.each([
    fails(400, 'unknown variant `image_url`, expected `text`'),
    fails(500, 'image input is not supported - hint: provide the mmproj'),
    fails(404, 'No endpoints found that support image input'),
  ])('images %#, while text still works', async (refusal) => {
    const { ask, requests } = await startRun([refusing(({ hasImage }) => hasImage, refusal)]);
    const outcomes = await Promise.allSettled([ask({ image }), ask({ image })]);
    expect(outcomes.map(({ reason }) => reason.message)).toEqual(
      Array(2).fill(expect.stringMatching(/does not take images.*TASKRUN_VISION_MODEL/)),
    );
    expect(await ask()).toMatchObject({ answer: 'yes' });
    expect(requests).toHaveLength(2);
  });
});

test.each([
  fails(400, 'Your input image may contain content that is not allowed by our safety system.'),
  http(400, { error: { code: 'data_inspection_failed', message: 'Input image data is not allowed.' } }),
  fails(400, 'Failed to decode the image'),
])('the refusal of one image %# leaves the others alone', async (refusal) => {
  const { ask, server } = await startRun([refusal]);
  await expect(ask({ image })).rejects.toThrow('answered 400');
  server.reply(yes());
  expect(await ask({ image })).toMatchObject({ answer: 'yes' });
});

test('a rejection that no plainer request mends teaches the run nothing', async () => {
  const { ask, server, requests } = await startRun([fails(400, 'Inappropriate content')]);
  await expect(ask()).rejects.toThrow('answered 400: Inappropriate content');
  server.reply(yes(QUOTE));
  await ask();
  expect(formatOf(requests.at(-1).body)).toBe('json_schema');
});

test('tasks ask side by side once the first has had its answer', async () => {
  const held = [];
  const inPairs = async (...call) => {
    if (held.push(call) === 2) await Promise.all(held.map((each) => yes(QUOTE)(...each)));
  };
  const { ask } = await startRun([yes(QUOTE), inPairs]);
  expect(await Promise.all([ask(), ask(), ask()])).toHaveLength(3);
});

test('an image goes to the vision model, and extraBody goes with every request', async () => {
  const { ask, requests } = await startRun([yes()], { visionName: 'eyes', extraBody: { temperature: 1 } });
  await ask({ image });
  await ask();
  expect(requests.map(({ body, hasImage }) => [body.model, hasImage, body.temperature])).toEqual([
    ['eyes', true, 1],
    ['stand-in', false, 1],
  ]);
});

test('nothing is taken from process.env', async () => {
  onTestFinished(vi.unstubAllEnvs);
  for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'])
    vi.stubEnv(`OPENAI_${name}`, 'from-env');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-extra: from-env');
  const { ask, requests } = await startRun([yes(QUOTE)], { apiKey: undefined });
  await ask();
  expect(JSON.stringify(requests[0].headers)).not.toMatch(/from-env|authorization/);
});

import { describe, expect, test } from 'vitest';
import { holds } from '../../src/model/index.js';
import { depending, http, says, yes } from '../support/stand-in-model.js';
import { NO, QUESTION, QUOTE, startRun, YES } from './support.js';

describe('the answer is found', () => {
  test.each([
    ['alone', YES],
    ['in a fence', `\`\`\`json\n${YES}\n\`\`\``],
    ['among chat', `Sure {as asked}, here it is:\n${YES}\nAnything else?`],
    ['after thinking', `<think>Let me see.</think>\n${YES}`],
    ['after thinking that holds another answer', `<think>Perhaps ${NO}? Or {"answer": </think>${YES}`],
    ['after thinking with no opening tag', `Perhaps ${NO}.\n</think>\n${YES}`],
    ['said twice', `${YES}\n${YES}`],
    ['with tags and braces in a string', YES.replace('It says so.', 'It has <think>, } and </think>.')],
    ['with a raw line break in a string', YES.replace('It says so.', 'It says\nso.')],
    ['in capitals', YES.replace('"yes"', '"Yes"')],
    ['as a boolean', YES.replace('"yes"', 'true')],
    [
      'in a list of parts',
      [
        { type: 'thinking', text: NO },
        { type: 'text', text: YES },
      ],
    ],
  ])('%s', async (_, content) => {
    const { ask, requests } = await startRun([says(content)]);
    expect(await ask()).toMatchObject({ answer: 'yes', quote: QUOTE });
    expect(requests).toHaveLength(1);
  });
});

describe('a reply is an error, never a yes, when it', () => {
  test.each([
    ['is blank', says(' \n '), /blank reply/],
    ['has only reasoning', says(null, 'stop', { reasoning_content: YES }), /blank reply/],
    ['is prose', says('Yes, it went through.'), /did not reply with the JSON asked for: Yes, it/],
    ['is other JSON', says('{"answer": "yes, but no"}'), /did not reply with the JSON/],
    ['answers only while thinking', says(`<think>${YES}</think>`), /did not reply with the JSON/],
    ['never stops thinking', says(`<think>It could be ${YES}`), /cut off while thinking/],
    ['is cut off', says(YES.slice(0, -2), 'length'), /cut off.*maxTokens/],
    ['is cut off after a whole answer', says(`${YES} But wait`, 'length'), /cut off/],
    ['is cut off and reported as finished', says(`{"draft": ${YES}, "answer": "n`), /broken/],
    ['starts a second answer', says(`${YES} No: {"answer": "n`), /broken/],
    ['gives two answers', says(`${NO}\n${YES}`), /answers that differ/],
    ['repeats a key', says(YES.replace('{', '{"answer": "no", ')), /says two things/],
    ['is a refusal', says(YES, 'stop', { refusal: 'I cannot help.' }), /refused to answer: I cannot help/],
    ['was filtered', says(YES, 'content_filter'), /content filter/],
  ])('%s', async (_, reply, message) => {
    const { ask, requests } = await startRun([reply]);
    await expect(ask()).rejects.toMatchObject({
      code: 'MODEL_ERROR',
      message: expect.stringMatching(message),
    });
    expect(requests.length).toBeLessThanOrEqual(3);
  });
});

test('a yes whose reason says no does not hold', async () => {
  const { ask } = await startRun([yes(QUOTE, 'The claim is false: nothing was paid.')]);
  expect(holds(await ask(), QUESTION)).toBe(false);
});

test('blank replies in JSON mode lead to a try without it', async () => {
  const { ask } = await startRun([depending(({ body }) => (body.response_format ? says('  ') : yes(QUOTE)))]);
  expect(await ask()).toMatchObject({ answer: 'yes' });
});

test('a model that runs out of room while thinking gets more, for the rest of the run', async () => {
  const { ask, requests } = await startRun([says('', 'length'), yes(QUOTE)]);
  await ask();
  await ask();
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([1024, 8192, 8192]);
});

test('maxTokens is never exceeded', async () => {
  const { ask, requests } = await startRun([says('', 'length')], { maxTokens: 300 });
  await expect(ask()).rejects.toThrow(/cut off/);
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([300]);
});

test('tokens are estimated when the provider does not count them', async () => {
  const { ask, task } = await startRun([http(200, { choices: [{ message: { content: YES } }] })]);
  const model = task();
  await ask({}, model);
  expect(model.usage.inputTokens).toBeGreaterThan(100);
  expect(model.usage.outputTokens).toBeGreaterThan(10);
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { execPattern } from '../../src/core/values/pattern.js';
import { answerTo, withLinks } from '../../src/demo/chat/answers.js';
import { startChatSite } from '../support/chat-site.js';
import { taskrun } from '../support/index.js';

const FAILURES = {
  break: /broke off/,
  cut: /answer/,
  busy: /服务器繁忙/,
  withdraw: /answer/,
  'no-sources': /个网页/,
  'lost-sources': /sources answered|HTTP 503/,
};

async function ask(faults, changes) {
  const site = await startChatSite();
  for (const fault of faults) await site.setFaults(fault, fault);
  const cwd = site.project(faults, changes);
  const { results, stdout, stderr } = await taskrun(['ask.yaml', '--workers', '4', '--screenshots', 'off'], {
    cwd,
  });
  expect(results.length, stdout + stderr).toBe(faults.length);
  const resultOf = (question) => results.find(({ row }) => row.question === question);
  async function expectWhole(question, asked) {
    const [{ data, error }, record] = [resultOf(question), await site.recordOf(question)];
    expect(error).toBeUndefined();
    expect({ answer: data.answer, sources: data.sources, question, asked }).toEqual(record);
  }
  return { resultOf, expectWhole };
}

test('the bundled spec keeps whole answers, and passes no spoiled one', async () => {
  const changes = { retries: 0, limits: { step: '8s' } };
  const { resultOf, expectWhole } = await ask(['none', 'stall', ...Object.keys(FAILURES)], changes);
  // The two differ in the note at their end.
  expect(answerTo('none', '').hasNote).not.toBe(answerTo('stall', '').hasNote);
  await expectWhole('none', 1);
  await expectWhole('stall', 1);
  for (const [fault, message] of Object.entries(FAILURES)) {
    expect(resultOf(fault).status, fault).toBe('failed');
    expect(resultOf(fault).error.message).toMatch(message);
  }
}, 120_000);

const { accept } = parse(readFileSync(new URL('../../specs/deepseek/ask.yaml', import.meta.url), 'utf8'));
const endsWell = (text) => Boolean(execPattern(accept.find(({ matches }) => matches).matches, text));

test("the spec's rule for the ending takes every kind of whole answer", () => {
  const answers = Array.from({ length: 40 }, (_, n) => withLinks(answerTo(`${n}`, 'https://chat.test')));
  const others = ['**就是这样。**', 'It opened in 1937.', '他说：“好。”', '加油 ❤️'];
  expect([...answers, ...others].filter((text) => !endsWell(text))).toEqual([]);
});

test.each([
  '| 绿茶 | 80 |',
  '| 绿茶。 |',
  '绿茶（',
  'Green tea (',
  '绿茶 (Green tea)',
  '绿茶[1](https://a.test/)',
  '如下：',
  'Run:\n\n```\nls\n```',
  '好。\n\n2.',
  '水温 80',
])('it refuses an answer that ends in %j', (text) => expect(endsWell(text)).toBe(false));

test('it logs in again and asks again when the login ends', async () => {
  const { expectWhole } = await ask(['logout'], { limits: { step: '8s' } });
  await expectWhole('logout', 2);
}, 120_000);

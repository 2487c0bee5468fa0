import { expect, test } from 'vitest';
import { startChatSite } from '../support/chat-site.js';
import { taskrun } from '../support/index.js';

const FAILURES = {
  break: /broke off/,
  busy: /服务器繁忙/,
  withdraw: /answer/,
  'no-sources': /pagesRead/,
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
  await expectWhole('none', 1);
  await expectWhole('stall', 1);
  for (const [fault, message] of Object.entries(FAILURES)) {
    expect(resultOf(fault).status, fault).toBe('failed');
    expect(resultOf(fault).error.message).toMatch(message);
  }
}, 120_000);

test('it logs in again and asks again when the login ends', async () => {
  const { expectWhole } = await ask(['logout'], { limits: { step: '8s' } });
  await expectWhole('logout', 2);
}, 120_000);

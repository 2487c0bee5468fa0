import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';
import { fails, no, startStandInModel, unsure, yes } from '../support/stand-in-model.js';

const model = await startStandInModel();
afterAll(() => model.close());

let outcome = 'Order 1042 is confirmed';
const site = await serve({
  '/': () =>
    `<button onclick="out.textContent = '${outcome}'">Buy</button><p id="out">Your basket is ready</p><aside>Free delivery over $50</aside>`,
});

function spec(rest) {
  const cwd = project({ 'buy.yaml': `url: ${site.url}/\ngoal: An order is placed\n${rest}` });
  const run = async (replies, ...args) => {
    model.requests.length = 0;
    model.reply(...replies);
    const { results, code } = await taskrun(['buy.yaml', ...args], {
      cwd,
      env: replies.length ? model.env : {},
    });
    return { code, calls: model.requests.length, ...results[0] };
  };
  return { run, lock: join(cwd, 'buy.lock.json') };
}

const CONFIRMED = yes('Order 1042 is confirmed');
const BUY = 'steps:\n  - click: Buy\n';

test('the model is paid once: the goal and the click replay from the lock with no key', async () => {
  const { run, lock } = spec(BUY);
  expect(await run([CONFIRMED])).toMatchObject({ code: 0, calls: 2, model: { calls: 2, inputTokens: 200 } });
  const written = readFileSync(lock, 'utf8');

  const replay = await run([]);
  expect(replay.code).toBe(0);
  expect(replay.steps.at(-1).checks[0].judge).toEqual({ quote: 'Order 1042 is confirmed', reused: true });
  expect(await run([CONFIRMED])).toMatchObject({ code: 0, calls: 0 });
  expect(readFileSync(lock, 'utf8')).toBe(written);

  outcome = 'Card declined';
  expect(await run([]).finally(() => (outcome = 'Order 1042 is confirmed'))).toMatchObject({
    code: 3,
    error: { code: 'MODEL_MISSING' },
  });
});

test('a no fails an unchecked click, and the lock learns nothing; doubt does not fail it', async () => {
  const { run, lock } = spec(`${BUY}accept: { see: confirmed }`);
  expect(await run([no('Your basket is ready')])).toMatchObject({ code: 1, error: { at: 'buy.yaml:4:5' } });
  expect(model.requests[0].prompt).not.toContain('Free delivery');
  expect(await run([no('words that are not there')])).toMatchObject({ code: 1, calls: 1 });
  expect(existsSync(lock)).toBe(false);
  expect(await run([unsure()])).toMatchObject({ code: 0, calls: 1 });
});

test('--verify and --frozen decide which steps are asked about', async () => {
  const { run, lock } = spec(`${BUY}accept: { see: confirmed }`);
  expect(await run([unsure()], '--frozen')).toMatchObject({ code: 0, calls: 0 });
  expect(await run([unsure()], '--verify', 'all', '--frozen')).toMatchObject({ code: 0, calls: 2 });
  expect(existsSync(lock)).toBe(false);
  expect(await run([unsure()], '--verify', 'written')).toMatchObject({ code: 0, calls: 0 });
});

test('in narrows the evidence, and a yes cannot overrule a failed check', async () => {
  const { run } = spec(
    `limits: { step: 2s }\n${BUY}accept:\n  - { verify: It is confirmed, in: "#out" }\n  - see: Shipped`,
  );
  const result = await run([CONFIRMED], '--verify', 'written');
  expect(result.code).toBe(1);
  expect(result.steps.at(-1).checks.map(({ status }) => status)).toEqual(['passed', 'failed']);
  expect(model.requests[0].prompt).not.toContain('Free delivery');
});

test('look sends a screenshot, and is marked as unquoted', async () => {
  const result = await spec(
    'steps:\n  - { verify: The page is white, look: true }\naccept: { see: basket }',
  ).run([yes()]);
  expect(result.steps[1].checks[0]).toMatchObject({ status: 'passed', judge: { unquoted: true } });
  expect(model.requests[0].hasImage).toBe(true);
});

test('model trouble and a spent budget are errors', async () => {
  expect(await spec(BUY).run([fails(401, 'Bad key')])).toMatchObject({
    code: 3,
    error: { code: 'MODEL_ERROR' },
  });
  expect(await spec(`limits: { modelCalls: 1 }\n${BUY}`).run([CONFIRMED])).toMatchObject({
    code: 3,
    calls: 1,
    error: { code: 'MODEL_BUDGET' },
  });
});

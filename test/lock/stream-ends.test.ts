import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asking, chat, event, FIRST_HALF, streaming, tokens, WORDS } from '../support/chat-pages.js';
import { project, serve, taskrun } from '../support/index.js';
import { endsWith, passed } from '../support/scenarios.js';

test.each([
  ['a known end message', event('[DONE]')],
  ["the site's own", event({ kind: 'bye', user: 'ann' })],
])('a later run misses %s', { timeout: 120_000 }, async (_, end) => {
  let script = [...tokens(), end];
  const site = await serve({
    '/': chat(),
    '/ask': (request, response) => streaming(script)(request, response),
  });
  const cwd = project({ 'ask.yaml': `  url: ${site.url}/${asking()}` });
  const run = async () => (await taskrun(['ask.yaml', '--screenshots', 'off'], { cwd })).results[0];
  const lock = () => readFileSync(join(cwd, 'ask.lock.json'), 'utf8');

  passed(await run());
  const learnt = lock();
  expect(JSON.stringify(JSON.parse(learnt).streams)).toMatch(
    /^\{"\w+":\{"[\da-f]{8}":"(known|[\da-f]{8})"\}\}$/,
  );

  script = FIRST_HALF;
  endsWith('STREAM_BROKEN', 'before its end message')(await run());

  script = [...tokens(WORDS.slice(3)), end];
  passed(await run());
  expect(lock()).toBe(learnt);
});

import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FALSE_PASS, NAMED, ofRefused } from './harness/outcomes.js';
import { startProxy } from './harness/proxy.js';
import { listen } from './harness/servers.js';

let site: Awaited<ReturnType<typeof listen>>;
let proxy: Awaited<ReturnType<typeof startProxy>>;
const arrived: string[] = [];

beforeAll(async () => {
  site = await listen(createServer(({ url }, response) => response.end(String(arrived.push(url)))));
  proxy = await startProxy(site.url);
});

afterAll(() => Promise.all([proxy.stop(), site.stop()]));

const post = (path: string) =>
  fetch(proxy.url + path, { method: 'POST', body: 'a=1' }).then(
    ({ status }) => status,
    ({ cause }) => cause.code,
  );

test.each([
  ['403', 403],
  ['422', 422],
  ['500', 500],
  ['reset', 'ECONNRESET'],
  ['error-in-200', 200],
])('%s keeps one write and its resend from the site, and no other', async (way, answer) => {
  arrived.length = 0;
  proxy.watch({ operation: 'POST /notes/*', nth: 2, way });
  const answers = [];
  for (const path of ['/notes/1', '/notes/2', '/notes/2', '/tags']) answers.push(await post(path));

  expect(answers).toEqual([200, answer, answer, 200]);
  expect(arrived).toEqual(['/notes/1', '/tags']);
});

test('a refused run counts only if it is red and names that very request', () => {
  const writes = [{ method: 'POST', path: '/groups/', isRefused: true }];
  const outcome = (message: string, code = 1) => ofRefused({ code, isDone: false, message, writes });

  expect(outcome('POST /groups/ got 403')).toBe(NAMED);
  expect(outcome('POST http://127.0.0.1:8000/groups/?page=2 got 403')).toBe(NAMED);
  expect(outcome('POST /groups/add/ got 403')).not.toBe(NAMED);
  expect(outcome('GET /groups/ got 403')).not.toBe(NAMED);
  expect(outcome('', 0)).toBe(FALSE_PASS);
});

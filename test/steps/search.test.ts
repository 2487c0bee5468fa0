import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Deadline } from '../../src/core/deadline.js';
import { searchWeb } from '../../src/extract/web-search.js';
import { freePort } from '../support/free-port.js';
import { project, serve, taskrun } from '../support/index.js';

const KEY = 'key-8f3a91bc';
const RESULTS = [
  {
    title: '<b>Tea</b> &amp; cake',
    url: 'https://a.test/tea?utm_source=x&id=1#top',
    content: 'Hot',
    description: 'Hot',
  },
  { title: 'Again', url: 'http://www.a.test/tea/?id=1' },
  { title: 'Script', url: 'javascript:alert(1)' },
];
const HITS = [{ title: 'Tea & cake', url: 'https://a.test/tea?id=1', snippet: 'Hot' }];
const sends = (status, body) => (_request, response) =>
  void response.writeHead(status).end(JSON.stringify(body));

function search(provider, url, query = 'tea & cake') {
  return searchWeb(query, {
    task: { settings: { search: { provider, url, apiKey: KEY } } },
    deadline: new Deadline(5000, new AbortController().signal),
    secrets: { add() {}, areIn: (text) => text.includes(KEY) },
  } as never);
}

test.each([
  ['searxng', '/search?q=tea+%26+cake&format=json', { results: RESULTS }, {}],
  ['tavily', '/search', { results: RESULTS }, { authorization: `Bearer ${KEY}` }],
  [
    'brave',
    '/res/v1/web/search?q=tea+%26+cake&count=10',
    { web: { results: RESULTS } },
    { 'x-subscription-token': KEY },
  ],
])('%s gives clean results', async (provider, address, reply, headers) => {
  let sent: unknown;
  const site = await serve({
    '*': (request) => {
      sent = request.headers;
      return JSON.stringify(reply);
    },
  });
  expect(await search(provider, site.url)).toEqual(HITS);
  expect(site.requests[0].url).toBe(address);
  expect(sent).toMatchObject(headers);
});

test.each([
  [sends(403, 'no'), 'search.formats'],
  ['<h1>Log in</h1>', 'did not answer with results'],
  [sends(200, { results: [], unresponsive_engines: [['google', 'timeout']] }), 'google, timeout'],
])("a provider's trouble is an error (%#)", async (route, message) => {
  const site = await serve({ '*': route });
  await expect(search('searxng', site.url)).rejects.toMatchObject({
    code: 'SEARCH_ERROR',
    message: expect.stringContaining(message),
  });
});

test('a provider that is down is an error, and a secret is not searched for', async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  await expect(search('brave', url)).rejects.toThrow('could not be reached');
  await expect(search('brave', url, KEY)).rejects.toThrow('holds a secret');
});

test('the rows that passed are written to their output files, as inert text', async () => {
  const site = await serve({
    '/search': (request, response, body) => {
      const { query } = JSON.parse(body);
      if (query === 'bad') return sends(401, request.headers.authorization)(request, response);
      const result = {
        title: `=${query} | <img src=x> [a](b)`,
        url: `https://a.test/${query}`,
        content: 'x',
      };
      return JSON.stringify({ results: query === 'none' ? [] : [result] });
    },
  });
  const spec = (rows) => `${rows}
steps: [{ search: "${rows ? '${row.q}' : 'solo'}", save: hits }]
accept: { field: "hits[0].url", notContains: wrong }
output: [{ from: hits, file: a.md }, { from: hits, file: a.csv }, { from: hits, file: a.json }]`;
  const cwd = project({
    'taskrun.config.yaml': `search: { provider: tavily, url: "${site.url}" }`,
    'a.yaml': spec('rows: [{ q: tea }, { q: bad }, { q: none }, { q: wrong }, { q: jam }]'),
    'b.yaml': spec(''),
  });
  const run = await taskrun(['a.yaml', 'b.yaml', '--screenshots', 'off', '--workers', '1'], {
    cwd,
    env: { TAVILY_API_KEY: KEY },
  });
  const statuses = Object.fromEntries(run.results.map(({ row, status }) => [row?.q ?? 'solo', status]));
  expect(statuses, run.stderr).toEqual({
    tea: 'passed',
    bad: 'error',
    none: 'failed',
    wrong: 'failed',
    jam: 'passed',
    solo: 'passed',
  });
  expect(JSON.stringify(run.results) + run.stdout).not.toContain(KEY);

  const file = (name) => join(cwd, 'reports/latest', name);
  const read = (name) => readFileSync(file(name), 'utf8');
  const line = (q) => `| ${q} | =${q} \\| &lt;img src=x> \\[a\\](b) | <https://a.test/${q}> | x |\n`;
  expect(read('a.md')).toBe(
    `| q | title | url | snippet |\n| --- | --- | --- | --- |\n${line('tea')}${line('jam')}`,
  );
  expect(read('a.csv')).toContain("jam,'=jam");
  expect(JSON.parse(read('a.json')).map(({ row }) => row.q)).toEqual(['tea', 'jam']);
  expect(JSON.parse(read('a-2.json'))[0].url).toBe('https://a.test/solo');
  expect(existsSync(file('a-3.json'))).toBe(false);
}, 90_000);

test('an output that could not be written is refused before the run', async () => {
  const cwd = project({
    'a.yaml': 'url: a.html\nextract: { news: h1 }\naccept: { see: a }\noutput: { from: nws, file: ../a.md }',
    'a.html': 'a',
  });
  const { stderr } = await taskrun(['validate', 'a.yaml'], { cwd });
  expect(stderr).toMatch(/nws.*no folder/s);
});

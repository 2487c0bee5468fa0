import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { freePort, project, serve, taskrun } from '../support/index.js';
import { fails, startStandInModel, yes } from '../support/stand-in-model.js';
import { type Desk, items, linesOf, openDesk, outcomes } from './desk.js';

describe('a run of several batches', () => {
  const PIN = '48213377';
  let run: Awaited<ReturnType<typeof taskrun>>;
  let paced: Desk, flaky: Desk, busy: Desk;
  const of = (spec: string) => run.results.filter((result) => result.spec === spec);
  const read = (file: string) => readFileSync(join(run.dir, file), 'utf8');

  beforeAll(async () => {
    paced = await openDesk();
    flaky = await openDesk({
      onOrder: (item, count) =>
        ({ once: count === 1 ? 'Busy' : undefined, always: 'Busy', refused: 'Sold out' })[item],
    });
    busy = await openDesk({
      onVisit: (item, count, response) =>
        item === 'a' && count === 1
          ? response.writeHead(429, { 'retry-after': '2' }) && 'Slow down'
          : undefined,
    });
    const pages = await serve({
      '/': '<a href="/p/1">1</a><a href="/p/2">2</a>',
      '*': (request, response) => {
        response.setHeader('set-cookie', 'seen=1');
        return `<h1>${request.url} ${request.headers.cookie ?? 'fresh'}</h1>`;
      },
    });
    const cwd = project({
      'paced/t.yaml': paced.spec('rate: 1/2s'),
      'paced/items.csv': items('a', 'b', 'a'),
      'flaky/t.yaml': flaky.spec('retries: { max: 1, delay: 1s, when: { see: Busy } }'),
      'flaky/items.csv': items('once', 'always', 'refused'),
      'busy/t.yaml': busy.spec('retries: 1\nconcurrency: 1'),
      'busy/items.csv': items('a', 'b'),
      'detail.yaml': `rows: { from: _list.yaml, field: links }\nurl: \${row.value}\nextract: { title: { css: h1 } }\naccept: { see: fresh }`,
      '_list.yaml': `url: ${pages.url}\nextract: { links: { from: { css: a }, attr: href, all: true } }\naccept: { field: links, count: 2 }`,
      'secret.yaml': `rows: [{ code: ${PIN}, Password: tr0ub4dor }]\nsecrets: [row.code]\nurl: ${pages.url}/\${row.code}\nextract: { title: { css: h1 } }\naccept: { see: "\${row.code}" }`,
    });
    run = await taskrun(['.', '--workers', '3'], { cwd });
  });

  test('identical rows are each done, no faster than the rate', () => {
    expect(paced.orders.toSorted()).toEqual(['a', 'a', 'b']);
    expect(new Set(of('paced/t.yaml').map(({ id }) => id)).size).toBe(3);
    expect(paced.visits[2].time - paced.visits[0].time).toBeGreaterThan(3000);
  });

  test('only the first row and the failures have screenshots', () => {
    const shots = (spec: string) => of(spec).map(({ steps }) => steps.filter(({ shot }) => shot).length);
    expect(shots('busy/t.yaml')).toEqual([6, 0]);
    expect(
      of('flaky/t.yaml')
        .filter(({ error }) => error)
        .map(({ steps }) => steps.filter(({ shot }) => shot).length),
    ).toEqual([1, 1]);
  });

  test('a task is retried only while `when` holds, and every report says so', () => {
    expect(flaky.orders.toSorted()).toEqual(['always', 'always', 'once', 'once', 'refused']);
    expect(read('data/flaky/t.csv')).toBe('\ufeffitem,reply\r\nonce,Ordered once\r\n');
    expect(run.stdout).toContain('retried: the whole task: attempt 1: CHECK_FAILED');
    expect(read('junit.xml')).toMatch(/<flakyFailure type="CHECK_FAILED"/);
    expect(read('junit.xml')).toMatch(/<rerunFailure type="CHECK_FAILED"/);
    expect(read('index.html')).toContain('"notices":["retried"]');
    expect(run.code).toBe(1);
  });

  test('Retry-After holds back the whole spec', () => {
    expect(busy.visits.map(({ item }) => item)).toEqual(['a', 'a', 'b']);
    expect(busy.visits[1].time - busy.visits[0].time).toBeGreaterThan(1900);
  });

  test("rows come from another spec's result, and share no cookies", () => {
    expect(
      of('detail.yaml')
        .map(({ data }) => data.title)
        .sort(),
    ).toEqual(['/p/1 fresh', '/p/2 fresh']);
    expect(JSON.parse(read('run.json')).tasks).toBe(run.results.length);
  });

  test('secret columns reach the site and no file', () => {
    expect(of('secret.yaml')).toMatchObject([{ status: 'passed', row: { code: '[secret]' } }]);
    const files = readdirSync(run.dir, { recursive: true }).filter((file) =>
      statSync(join(run.dir, file)).isFile(),
    );
    expect(run.stdout + files.map(read).join()).not.toMatch(new RegExp(`${PIN}|tr0ub4dor`));
  });
});

test('a site that is down stops its spec, with exit code 3', async () => {
  const spec = `url: http://127.0.0.1:${await freePort()}/\${row.item}\nrows: items.csv\naccept: { see: Hello }`;
  const cwd = project({ 't.yaml': spec, 'items.csv': items(...'abcdefgh') });
  const { code, stdout } = await taskrun(['t.yaml', '--workers', '1'], { cwd });
  expect(outcomes(cwd).map((line) => line.slice(3))).toEqual([
    ...Array(5).fill('UNREACHABLE'),
    ...Array(3).fill('skipped'),
  ]);
  expect(stdout).toMatch(/5 tasks in a row could not reach.*--resume/);
  expect(code).toBe(3);
});

test('a spent balance stops the spec, and --resume does the rest', async () => {
  const site = await serve({ '*': (request) => `The parcel ${request.url} has been delivered.` });
  const model = await startStandInModel(
    yes('has been delivered'),
    fails(402, 'Insufficient Balance'),
    yes('has been delivered'),
  );
  const spec = `url: ${site.url}/\${row.item}\nrows: items.csv\naccept: { verify: It has arrived }`;
  const options = {
    cwd: project({ 't.yaml': spec, 'items.csv': items(...'abc') }),
    env: model.env,
  };
  expect((await taskrun(['t.yaml', '--workers', '1'], options)).code).toBe(3);
  expect(outcomes(options.cwd)).toEqual(['a: passed', 'b: MODEL_ERROR', 'c: skipped']);
  expect((await taskrun(['t.yaml', '--resume'], options)).code).toBe(0);
  expect(linesOf(options.cwd, 'data/t.jsonl')).toHaveLength(3);
  expect(model.requests).toHaveLength(4);
  await model.close();
});

test('a lost login stops the spec, and the rows that never ran keep their passwords', async () => {
  const spec = `url: ${(await serve({ '/': 'Hello' })).url}
session: by-hand
rows: items.csv
steps: [{ fill: Password, with: "\${row.word}" }]
accept: { see: Hello }`;
  const cwd = project({ 't.yaml': spec, 'items.csv': 'item,word\na,tr0ub4dor-a\nb,tr0ub4dor-b' });
  const { code, stdout, results } = await taskrun(['t.yaml', '--workers', '1'], { cwd });
  expect([code, ...outcomes(cwd)]).toEqual([3, 'a: LOGIN_LOST', 'b: skipped']);
  expect(stdout + JSON.stringify(results)).not.toContain('tr0ub4dor');
});

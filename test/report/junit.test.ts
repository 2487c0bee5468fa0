import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/index.js';
import { check, failed, passed, record, step } from './sample.js';

const junitOf = async (results, options) => (await record(project(), results, options)).read('junit.xml');

/** The attributes of each element with this name. */
function elements(xml, name) {
  return [...xml.matchAll(new RegExp(`<${name}( [^>]*)>`, 'g'))].map(([, attributes]) =>
    Object.fromEntries([...attributes.matchAll(/(\w+)="([^"]*)"/g)].map(([, key, value]) => [key, value])),
  );
}

test('a suite per spec, with failures, errors and skips apart', async () => {
  const xml = await junitOf([
    passed({ ms: 1.23456 }),
    failed({ spec: 'specs/a.b.yaml' }),
    failed({ checks: [check({ status: 'error' })] }),
    passed({ status: 'skipped', reason: '--bail', steps: [] }),
  ]);
  expect(elements(xml, 'testsuites')).toEqual([
    { name: 'taskrun', tests: '4', failures: '1', errors: '1', time: '1.234' },
  ]);
  expect(elements(xml, 'testsuite')).toMatchObject([
    { name: 'specs/a.b.yaml', tests: '1', failures: '1', errors: '0', skipped: '0' },
    { name: 'specs/shop.yaml', tests: '3', failures: '0', errors: '1', skipped: '1', time: '1.625' },
  ]);
  expect(elements(xml, 'testcase')[0]).toEqual({ name: 'Buy a lamp', classname: 'specs.a_b', time: '0.812' });
  expect(elements(xml, 'failure')).toEqual([
    { type: 'CHECK_FAILED', message: 'see Thank you: found Card declined' },
  ]);
  expect(elements(xml, 'error')).toHaveLength(1);
  expect(elements(xml, 'skipped')).toEqual([{ message: '--bail' }]);
});

test('cases have unique names, identical rows included', async () => {
  const names = ['Buy', 'Buy', 'Buy (2)', 'Buy\0'].map((name) => passed({ name }));
  const rows = [1, 2].map(() => passed({ name: 'Ask', row: { q: 'why' } }));
  const xml = await junitOf([...names, ...rows]);
  expect(elements(xml, 'testcase').map(({ name }) => name)).toEqual([
    'Buy',
    'Buy (2)',
    'Buy (2) (2)',
    'Buy (3)',
    'Ask [q: why]',
    'Ask [q: why] (2)',
  ]);
});

test('a failure gives its evidence and line, and its screenshot is attached first', async () => {
  const xml = await junitOf([failed()]);
  expect(xml).toMatch(/<failure.*Card declined.*specs\/shop\.yaml:9:5.*- see: Thank you.*<\/failure>/s);
  const attached = [...xml.matchAll(/^\[\[ATTACHMENT\|.*\/(shots\/.*)]]$/gm)].map(([, path]) => path);
  expect(attached).toEqual(['shots/last.jpg', 'shots/first.jpg']);
});

test('a passed case shows its fallbacks, heals and retries', async () => {
  const steps = [
    step({ via: 'fallback', chain: { entries: ['#pay', 'Pay'], winner: 1 } }),
    step({ via: 'healed', retried: ['covered'] }),
  ];
  expect(await junitOf([passed({ steps })])).toMatch(
    /<system-out>fallback: .*\nhealed: .*\nretried: .*covered/,
  );
});

test("a page's text stays text", async () => {
  const actual = '\0\x1b[31mred\ud800\uffff ]]></failure> &nbsp; 你好😀\n[[ATTACHMENT|notes.txt]]\n';
  const xml = await junitOf([
    failed({ name: '"<a>" &', checks: [check({ actual })], logs: [{ kind: 'console', text: actual }] }),
  ]);
  expect(xml).toContain('red ]]&gt;&lt;/failure&gt; &amp;nbsp; 你好😀');
  expect(xml).toContain('name="&quot;&lt;a&gt;&quot; &amp;"');
  expect(xml).not.toMatch(/[^\P{Cc}\n]|[\ufffd\uffff]|\[\[ATTACHMENT\|notes/u);
});

test('an interrupted run is not green, even if no task failed', async () => {
  const xml = await junitOf([passed(), passed({ status: 'skipped' })], { interrupted: true });
  expect(elements(xml, 'error')).toEqual([{ type: 'INTERRUPTED', message: 'The run was interrupted.' }]);
});

test("--junit gets a copy, and a killed run does not leave the last run's there", async () => {
  const junit = join(project(), 'ci/results.xml');
  const whole = await junitOf([passed()], { junit });
  expect(readFileSync(junit, 'utf8')).toBe(whole);
  await record(project(), [passed()], { junit, ends: false });
  expect(readFileSync(junit, 'utf8')).toContain('The run never ended');
});

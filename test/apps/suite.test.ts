import { cpSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { project, taskrun } from '../support/index.js';
import { startApp } from './harness/apps.js';

let site: Awaited<ReturnType<typeof startApp>>;
let cwd: string;

beforeAll(async () => {
  site = await startApp('react-admin');
  cwd = project({ 'taskrun.config.yaml': `baseUrl: ${site.url}` });
  cpSync(new URL('react-admin/suite', import.meta.url), `${cwd}/suite`, { recursive: true });
}, 300_000);
afterFile(() => site?.stop());

test('a suite for react-admin seeds, acts, checks what was stored, mocks a failure and cleans up', async () => {
  const before = site.stored().invoices;
  const { code, stdout, results } = await taskrun(['suite'], { cwd });
  expect([code, results.length], stdout).toEqual([0, 5]);
  expect(site.stored().invoices).toEqual(before);
}, 180_000);

test('audit --live finds its one weak spec', async () => {
  const { code, stdout, dir } = await taskrun(['audit', '--live', 'suite'], { cwd });
  const outcomes = stdout
    .trim()
    .split('\n\n')
    .map((part) => /caught|SURVIVED|UNDECIDED|NOT AUDITED/.exec(part)?.[0]);
  // In the order create, delete, edit, refused, weak.
  expect(outcomes, stdout).toEqual(['caught', 'caught', 'caught', 'NOT AUDITED', 'SURVIVED']);
  expect(stdout).toContain('SURVIVED  PUT /api/invoices/*, sent by click Save (suite/weak.yaml:8:5)');
  expect([code, dir]).toEqual([1, undefined]);
}, 300_000);

test('audit --live does no action of a spec that is not repeatable', async () => {
  const once = project({ 'a.yaml': `url: ${site.url}\nsteps: [{ click: Create }]\naccept: { see: Save }` });
  const { code, stderr } = await taskrun(['audit', '--live', 'a.yaml'], { cwd: once });
  expect(code).toBe(2);
  expect(stderr).toContain('--repeat-actions');
});

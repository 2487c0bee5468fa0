import { plan, run, UsageError, validate } from 'taskrun';
import { expect, test } from 'vitest';
import { project, serve } from '../support/index.js';
import { seeing } from './specs.js';

const site = await serve({ '/': '<h1>Hello</h1>' });
const cwd = project({ 'a.yaml': seeing(site.url, 'Hello'), 'broken.yaml': 'steps: [' });
const options = { files: ['a.yaml'], cwd, env: { TASKRUN_BROWSER_PATH: process.env.TASKRUN_BROWSER_PATH } };

test('the library runs specs and tells a reporter', async () => {
  const seen = [];
  const { summary } = await run({
    ...options,
    reporters: () => [{ onEvent: ({ type }) => void seen.push(type) }],
  });
  expect(summary.counts).toEqual({ passed: 1, failed: 0, error: 0, skipped: 0 });
  expect(seen).toEqual(expect.arrayContaining(['run.started', 'task.ended', 'run.ended']));
});

test('the library checks and describes specs', async () => {
  expect(await validate(options)).toMatchObject([{ path: 'a.yaml' }]);
  expect(await plan(options)).toEqual([expect.stringContaining('goto')]);
  await expect(validate({ ...options, files: ['broken.yaml'] })).rejects.toThrow(UsageError);
});

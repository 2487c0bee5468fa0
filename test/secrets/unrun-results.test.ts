import { expect, test } from 'vitest';
import { TaskError } from '../../src/core/errors.js';
import { errorResult } from '../../src/run/task/unrun-results.js';
import { loadProject } from '../../src/spec/index.js';
import { project } from '../support/index.js';

// A worker prints this result and sends it through Redis, before the run can mask it.
test('the error of a task that could not be run is masked', async () => {
  const cwd = project({
    'a.yaml':
      'url: http://127.0.0.1/\nsecrets: [KEY]\nsteps: [{ fill: Key, with: "${secrets.KEY}" }]\naccept: { see: Hi }',
  });
  const { specs, settings } = await loadProject({ cwd, files: ['a.yaml'], env: { KEY: 'Tr0ub4dor-3' } });
  const error = new TaskError('WORKER_ERROR', 'Invalid header: Tr0ub4dor-3');
  expect(errorResult({ id: 'a', spec: specs[0] }, settings, error).error.message).toBe(
    'Invalid header: [secret]',
  );
});

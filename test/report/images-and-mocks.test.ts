import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { consoleReporter } from '../../src/report/index.js';
import { mergeRuns } from '../../src/run/folder/merge.js';
import { writePlan } from '../../src/run/folder/run-inputs.js';
import { filesIn, unpack } from '../../src/run/queue/job-files.js';
import { project } from '../support/index.js';
import { check, failed, passed, record } from './sample.js';

const PATH = 'visual/home-diff.png';
const visual = () => failed({ checks: [check({ images: [{ label: 'Difference', path: PATH }] })] });

function withImage(dir, content) {
  mkdirSync(join(dir, 'visual'));
  writeFileSync(join(dir, PATH), content);
  return dir;
}

test("a check's images are attached in JUnit, and carried by a merge", async () => {
  const { dir } = await record(project(), [visual()]);
  writePlan(withImage(dir, 'pixels'), {
    shard: { index: 1, total: 1 },
    dealtBy: 'key',
    specs: { a: { digest: '' } },
  });
  const merged = await mergeRuns([dir], { out: project() });
  expect(readFileSync(join(merged.dir, PATH), 'utf8')).toBe('pixels');
  expect(readFileSync(join(merged.dir, 'junit.xml'), 'utf8')).toContain(`${merged.id}/${PATH}]]`);
});

test("a worker's images reach the run, under a new name if theirs is taken", async () => {
  const dir = withImage(project(), 'taken');
  const result = await unpack(
    { attempt: { result: visual() }, files: filesIn(withImage(project(), 'pixels')) },
    dir,
  );
  expect(readFileSync(join(dir, result.steps[1].checks[0].images[0].path), 'utf8')).toBe('pixels');
});

test('the console and JUnit say that a passed task ran with mocks', async () => {
  const result = passed({ mocks: ['GET /api/rates'] });
  const stream = new PassThrough();
  await consoleReporter({ dir: '.', stream, env: {} }).onEvent({ type: 'task.ended', result });
  const { read } = await record(project(), [result]);
  for (const text of [String(stream.read()), read('junit.xml')])
    expect(text).toContain('mocked: GET /api/rates');
});

import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { project } from '../support/index.js';

const SCRIPT = fileURLToPath(new URL('../../scripts/check-imports.js', import.meta.url));

const check = (files: Record<string, string>) =>
  spawnSync(process.execPath, [SCRIPT, project(files)], { encoding: 'utf8' });

test('imports inside a part, and of the parts below it, are allowed', () => {
  const files = {
    'report/viewer/a.tsx': "import '../steps.js';\nimport { b } from '../../core/b.js';",
    'run/a.ts': "import { b } from '../report/index.js';",
  };
  expect(check(files).status).toBe(0);
});

test.each([
  ['core/a.ts', "import type { B } from '../browser/b.js';", 'a.ts:1: core may not import browser'],
  ['report/viewer/a.tsx', "\nawait import('../../model/b.js');", 'a.tsx:2: report may not import model'],
  ['demo/a.ts', "export {\n  b,\n} from '../index.js';", 'a.ts:3: demo may not import index'],
  ['utils/a.ts', '', 'utils has no rule'],
])('%s is refused', (path, source, message) => {
  expect(check({ [path]: source })).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('files that import each other are refused, even for types', () => {
  const files = {
    'core/a.ts': "import { b } from './sub/b.js';",
    'core/sub/b.ts': "import type { A } from '../a.js';",
  };
  expect(check(files)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/circle: .*a\.ts → .*b\.ts/),
  });
});

import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { project } from '../support/index.js';

/**
 * A copy of what 0.1.0 wrote, with `killed` or `finished` as its reports. The first has a run that ordered apple and
 * pear and was killed while it ordered plum, and then a run that was stopped at once. The second has two shards.
 */
export function releasedProject(reports: 'killed' | 'finished') {
  const cwd = project();
  cpSync(fileURLToPath(new URL('project', import.meta.url)), cwd, { recursive: true });
  renameSync(join(cwd, 'private'), join(cwd, '.taskrun'));
  renameSync(join(cwd, reports), join(cwd, 'reports'));
  const ids = readdirSync(join(cwd, 'reports/runs')).sort();
  const dirs = ids.map((id) => join(cwd, 'reports/runs', id));
  for (const file of dirs.map((dir) => join(dir, 'owners/1')))
    writeFileSync(file, readFileSync(file, 'utf8').replace('elsewhere', hostname()));
  return { cwd, ids, dirs };
}

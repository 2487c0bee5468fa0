// Writes what a resume needs of the new run.

import { join } from 'node:path';
import { jsonLines, replaceFile } from '../report/disk.js';
import { RETRIES_FILE } from '../report/stored-run.js';
import { copyPageLog, pageLogOf } from '../run/crawl/page-log.js';
import { type RunPlan, writePlan } from '../run/folder/run-inputs.js';
import { RunState, tagOf } from '../run/folder/state.js';
import { MARKS_FILE, TASKS_FILE } from '../run/folder/stored-tasks.js';
import type { StoredSpec } from './stored-runs.js';

/** Call it after the last result. A resume ignores a folder with no plan, so a recheck that is killed does no harm. */
export function writeRunState(dir: string, plan: RunPlan, stored: StoredSpec[]): void {
  const write = (name: string, lines: unknown[]) =>
    replaceFile(join(dir, name), jsonLines(lines), { flush: true });
  const all = stored.flatMap(({ tasks }) => tasks);
  const marked = all.filter(({ isMarked }) => isMarked);
  const state = new RunState(dir);
  state.countMarks(marked.length);
  write(
    MARKS_FILE,
    marked.map(({ id }) => id),
  );
  for (const { id, outcome } of marked) if (!outcome) state.add('acting', id);
  write(
    TASKS_FILE,
    stored.flatMap(({ spec, tasks }) =>
      tasks.map(({ id, name, key, rest }) => ({ id, spec: spec.path, name, key, rest })),
    ),
  );
  write(
    RETRIES_FILE,
    all.flatMap(({ id, retried = [] }) => retried.map((error) => ({ id, error }))),
  );
  for (const { spec, sources } of stored) {
    const [base] = sources;
    copyPageLog(pageLogOf(base.run.listing.dir, base.path), pageLogOf(dir, spec.path));
  }
  writePlan(dir, plan);
  for (const { spec } of stored) state.add('spec', tagOf(spec.path));
}

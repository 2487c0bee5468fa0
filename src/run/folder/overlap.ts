// Compares an earlier run's tasks with the current rows.
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import type { Spec } from '../../core/spec.js';
import { counted } from '../../core/text.js';
import { mayAct } from '../../machine/compile.js';
import { matchRows } from './match-rows.js';
import type { CurrentSpec, PastSpec } from './past-run.js';
import { TASKS_FILE } from './stored-tasks.js';
import type { RowIdentity } from './task-identity.js';
import type { TaskRecord } from './task-table.js';

interface Overlap {
  /** For each row, its task in that run. While the rows are not known, any of its tasks may be one of them. */
  matched: (TaskRecord | undefined)[];
  shared: TaskRecord[];
  /** How many of those have begun to act. */
  acted: number;
  /** How many of those match a row that differs in columns that the spec does not use. */
  edited: number;
  /** It read another file, and no row is the same in both. That may be another job that orders the same things. */
  isOtherFile: boolean;
  /** All its tasks are shared. */
  isCovered: boolean;
  /** How many acted on a row that has changed and cannot be identified now. */
  unidentified: number;
}

export async function overlapOf(past: PastSpec, { spec, rows }: CurrentSpec): Promise<Overlap> {
  const tasks = await past.tasks();
  const matched = rows ? matchRows(spec, rows, tasks) : tasks;
  const shared = matched.filter((task) => task !== undefined);
  const found = new Set(shared);
  const isRelated = (past.isSameFile || shared.length > 0) && matched.includes(undefined);
  const unidentified = tasks.filter((task) => isRelated && task.isMarked && !task.key && !found.has(task));
  const edited = matched.filter((task, index) => task && rows && !isSameRow(task, rows[index]));
  return {
    matched,
    shared,
    acted: shared.filter(({ isMarked }) => isMarked).length,
    edited: edited.filter((task) => task?.isMarked).length,
    isOtherFile: !past.isSameFile && edited.length === shared.length,
    isCovered: shared.length === tasks.length,
    unidentified: unidentified.length,
  };
}

/** A name changes with the spec's path too. */
function isSameRow(task: TaskRecord, row?: RowIdentity): boolean {
  return task.name === row?.name || (task.key === row?.key && task.rest === row?.rest);
}

export function refuseUnidentified(
  { id, run }: PastSpec,
  { spec }: CurrentSpec,
  { unidentified }: Overlap,
): void {
  if (unidentified === 0 || !mustNotRepeat(spec)) return;
  const file = join(run.listing.dir, TASKS_FILE);
  const why = run.state.marks === undefined ? 'An earlier taskrun made it' : `${file} is damaged`;
  throw new UsageError(
    `Run ${id} acted on ${counted(unidentified, 'row')} that ${spec.path} no longer has with the same values. ${why}, so an edited row cannot be told from a new one. Put the rows back as they were.`,
  );
}

export const mustNotRepeat = (spec: Spec) => !spec.pacing.repeatable && mayAct(spec);

/** Adds advice for a run that cannot be read or matched. */
export function withAdvice(error: unknown): unknown {
  if (!(error instanceof UsageError)) return error;
  return new UsageError(
    `${error.message}\nIf that cannot be fixed, check the site, remove the rows that are done, and run the rest with --fresh.`,
  );
}

// How a run's tasks stand to today's rows.
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import type { Spec } from '../../core/spec.js';
import { counted } from '../../core/text.js';
import { mayAct } from '../../machine/compile.js';
import type { RowName } from './identity.js';
import { TASKS_FILE } from './ledger.js';
import { pair } from './pair.js';
import type { Part, Subject } from './past-run.js';
import type { TaskRecord } from './roster.js';

export interface Overlap {
  /** For each row, its task in that run. While the rows are not known, any of its tasks may be one of them. */
  paired: (TaskRecord | undefined)[];
  shared: TaskRecord[];
  /** How many of those have begun to act. */
  acted: number;
  /** How many of those were paired with a row that differs in columns that the spec does not use. */
  edited: number;
  /** It read another file, and no row is the same in both. That may be another job that orders the same things. */
  isOtherFile: boolean;
  /** It has no task besides. */
  isCovered: boolean;
  /** How many have acted on a row that is not there as it was, and might be any of the rest. */
  untraced: number;
}

export async function overlapOf(part: Part, { spec, rows }: Subject): Promise<Overlap> {
  const tasks = await part.tasks();
  const paired = rows ? pair(spec, rows, tasks) : tasks;
  const shared = paired.filter((task) => task !== undefined);
  const found = new Set(shared);
  const isRelated = (part.isSameFile || shared.length > 0) && paired.includes(undefined);
  const untraced = tasks.filter((task) => isRelated && task.isMarked && !task.key && !found.has(task));
  const edited = paired.filter((task, index) => task && rows && !isSameRow(task, rows[index]));
  return {
    paired,
    shared,
    acted: shared.filter(({ isMarked }) => isMarked).length,
    edited: edited.filter((task) => task?.isMarked).length,
    isOtherFile: !part.isSameFile && edited.length === shared.length,
    isCovered: shared.length === tasks.length,
    untraced: untraced.length,
  };
}

/** A name changes with the spec's path too. */
function isSameRow(task: TaskRecord, row?: RowName): boolean {
  return task.name === row?.name || (task.key === row?.key && task.rest === row?.rest);
}

export function refuseUntraced({ id, run }: Part, { spec }: Subject, { untraced }: Overlap): void {
  if (untraced === 0 || !isOnceOnly(spec)) return;
  const file = join(run.listing.dir, TASKS_FILE);
  const why = run.state.marks === undefined ? 'An earlier taskrun made it' : `${file} is damaged`;
  throw new UsageError(
    `Run ${id} acted on ${counted(untraced, 'row')} that ${spec.path} no longer has with the same values. ${why}, so an edited row cannot be told from a new one. Put the rows back as they were.`,
  );
}

export const isOnceOnly = (spec: Spec) => !spec.pacing.repeatable && mayAct(spec);

/** Gives the way out of a run that cannot be read or matched. */
export function withWayOut(error: unknown): unknown {
  if (!(error instanceof UsageError)) return error;
  return new UsageError(
    `${error.message}\nIf that cannot be mended, look at the site, take out the rows that are done, and run the rest with --fresh.`,
  );
}

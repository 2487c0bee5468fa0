// Decides "was this row done?" for a resume, from every earlier run of the spec.
import { isDeepStrictEqual } from 'node:util';
import type { Shard } from '../../core/batch.js';
import { UsageError } from '../../core/errors.js';
import { counted } from '../../core/text.js';
import { mustNotRepeat, overlapOf, refuseUnidentified } from './overlap.js';
import type { CurrentSpec, PastRun, PastSpec } from './past-run.js';
import { type TaskRecord, TaskTable } from './task-table.js';

/** The runs that hold a spec, newest first, and the one of them that is continued. */
export interface SpecHistory {
  pastSpecs: PastSpec[];
  base?: PastSpec;
}

export interface DoneRows {
  table: TaskTable;
  /** The base, and the other runs that have acted on its rows. */
  sources: PastSpec[];
  /** Other unfinished runs that have only these tasks. */
  covered: PastSpec[];
  warnings: string[];
}

/** The base is the newest run of these rows. An older one that finished is a job of its own, and is not mixed in. */
export async function historyOf(current: CurrentSpec, runs: PastRun[], shard?: Shard): Promise<SpecHistory> {
  const pastSpecs: PastSpec[] = [];
  for (const run of runs) {
    const past = await run.findSpec(current);
    if (past) pastSpecs.push(past);
  }
  const similar = pastSpecs.filter(({ run }) => !run.plan || isDeepStrictEqual(run.plan.shard, shard));
  const newest = [similar[0], similar.find((past) => !past.run.plan || past.isSameFile)];
  const candidates = similar.filter((past) => newest.includes(past) || !past.run.listing.finished);
  // The same spec may have been started with several sets of vars, or with and without repeats.
  const isSameJob = (past: PastSpec) => past.isSameSpec && past.repeatsAlike;
  const rank = (past: PastSpec) =>
    past.run.plan && !isSameJob(past) && candidates.some((other) => isSameJob(other) && other.run.isOpen)
      ? 2
      : Number(past.run.plan !== undefined && !past.isSameFile);
  candidates.sort((a, b) => rank(a) - rank(b));
  for (const past of candidates) {
    const { shared, isCovered, isOtherFile } = await overlapOf(past, current);
    if ((shared.length > 0 || isCovered) && !isOtherFile) return { pastSpecs, base: past };
  }
  return { pastSpecs, base: candidates[0] };
}

/** Combines the base's tasks with what unfinished or later runs did to the same rows. */
export async function findDoneRows(
  current: CurrentSpec,
  { pastSpecs, base }: SpecHistory,
): Promise<DoneRows> {
  const { spec, rows } = current;
  const warnings = base
    ? await validateBase(base, current)
    : [`There is no run of ${spec.path} to continue, so it starts now.`];
  const baseTasks = (await base?.tasks())?.map((task) => ({ ...task }));
  const table = new TaskTable(spec, baseTasks);
  const own = rows && table.assignRows(rows);
  const found: DoneRows = { table, sources: base ? [base] : [], covered: [], warnings };
  if (!mustNotRepeat(spec)) return found;

  const isLater = (past: PastSpec) => base !== undefined && past.id > base.id;
  for (const past of pastSpecs) {
    if (past === base || (past.run.listing.finished && !isLater(past))) continue;
    // With other steps or vars, a spec that has no rows is another task.
    if (!spec.rows && past.run.plan && !past.isSameSpec) continue;
    const overlap = await overlapOf(past, current);
    if (overlap.isOtherFile) continue;
    refuseUnidentified(past, current, overlap);
    if (overlap.isCovered && !past.run.listing.finished) found.covered.push(past);
    const tasks = own ?? tasksByName(table, overlap.shared);
    const updates = tasks.flatMap((task, index) => {
      // A recheck has judged the older run's results again, by the edited spec.
      if (task.isMarked && !past.isSameSpec && !isLater(past)) return [];
      const theirs = overlap.matched[index];
      return theirs?.isMarked && priorityOf(theirs) > priorityOf(task) ? { task, theirs } : [];
    });
    const isRunning = overlap.shared.length > 0 && (await past.run.claim()).holder !== undefined;
    if (updates.length === 0 && !isRunning) continue;
    refuseChanges(past, current);
    for (const { task, theirs } of updates)
      Object.assign(task, { isMarked: true, outcome: theirs.outcome, retried: theirs.retried });
    found.sources.push(past);
    found.warnings.push(
      `Run ${past.id} has acted on ${counted(updates.length, 'task')} of ${spec.path}. Its results are kept.`,
    );
  }
  return found;
}

/** Refuses a base that cannot be continued. Otherwise returns its warnings. */
async function validateBase(base: PastSpec, current: CurrentSpec): Promise<string[]> {
  refuseChanges(base, current);
  // With fewer repeats, failures would drop out of the verdict. With more, finished rows would be done again.
  if (!base.repeatsAlike) {
    const count = base.record?.repeatEach;
    throw new UsageError(
      `Run ${base.id} was started ${count ? `with --repeat-each ${count}` : 'without --repeat-each'}, and can only be continued that way.`,
    );
  }
  const overlap = await overlapOf(base, current);
  refuseUnidentified(base, current, overlap);
  if (overlap.edited === 0) return [];
  const similar = `${current.spec.path} has ${counted(overlap.edited, 'row')} that run ${base.id} acted on, except for columns that the spec does not use.`;
  if (!overlap.isOtherFile) return [`${similar} They count as the same rows.`];
  throw new UsageError(
    `${similar} That run read ${base.record?.file ?? 'other rows'}. If this is the same job, read the rows from there again.`,
  );
}

/** When two runs have the same row, the higher number wins: it gives less reason to run the row again. */
function priorityOf({ isMarked, outcome }: TaskRecord): number {
  if (outcome?.entry.status === 'passed') return 3;
  if (!isMarked) return 0;
  return !outcome || outcome.isInterrupted ? 2 : 1;
}

/** Rows that come from another spec are not known yet, so tasks are matched by their names alone. */
function tasksByName(table: TaskTable, tasks: TaskRecord[]): TaskRecord[] {
  const own = new Map(table.tasks.map((task) => [task.name, task]));
  return tasks.map((task) => own.get(task.name) ?? table.add(task));
}

/** Refuses what would mix the results of two different jobs, or take one row for another. */
function refuseChanges(past: PastSpec, { spec, rows, record }: CurrentSpec): void {
  const refuse = (change: string) =>
    new UsageError(`Run ${past.id} cannot be continued: ${spec.path} ${change}`);
  if (!past.isSameSpec)
    throw refuse(
      'has changed since, or its sub-flows, vars or config have. Put it back. Only rows, rate, concurrency, retries, repeatable and limits may change. If you changed only its checks, run `taskrun recheck` first.',
    );
  if (rows && past.record?.twins !== record.twins)
    throw refuse(
      'has rows that differ only in secret columns, so they are known by their order. Put those rows back as they were.',
    );
}

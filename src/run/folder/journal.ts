// Records which tasks of this run have ended or begun to act, and decides which earlier tasks run again.
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { groupedBy } from '../../core/group.js';
import type { Failure, TaskResult } from '../../core/results.js';
import type { Spec } from '../../core/spec.js';
import { appendJsonLine, jsonLines, replaceFile, withWriteErrors } from '../../report/disk.js';
import { copyCheckImages } from '../../report/images.js';
import {
  REPLACED_FILE,
  RESULTS_FILE,
  RETRIES_FILE,
  readResults,
  TASK_FOLDERS,
} from '../../report/stored-run.js';
import { RunState } from './state.js';
import { MARKS_FILE, TASKS_FILE } from './stored-tasks.js';
import type { RowIdentity } from './task-identity.js';
import type { TaskRecord, TaskTable } from './task-table.js';
import { RunTotals } from './totals.js';

/** A task with a result from before, and the spec's path in this run. */
type Ended = NonNullable<TaskRecord['outcome']> & { task: TaskRecord; spec: string };

export class Journal {
  readonly totals = new RunTotals();
  private readonly done = new Set<string>();
  private readonly marked = new Set<string>();
  private readonly retried = new Map<string, Failure[]>();
  /** Earlier results that are kept, and those whose tasks run again. */
  readonly kept: Ended[] = [];
  private readonly replaced: Ended[] = [];
  private folder?: { dir: string; state: RunState };

  /** Changes nothing on disk. `earlierMs` is how long the run had taken before this process. */
  constructor(
    private readonly tables: TaskTable[] = [],
    rerunFailed = false,
    readonly earlierMs = 0,
  ) {
    for (const { spec, tasks } of tables) {
      for (const task of tasks) {
        const { id, isMarked, outcome, retried } = task;
        const again = outcome && runsAgain(task, spec.pacing.repeatable, rerunFailed);
        if (outcome) this[again ? 'replaced' : 'kept'].push({ ...outcome, task, spec: spec.path });
        if (outcome && !again) this.done.add(id);
        if (isMarked && (!again || outcome.entry.status === 'skipped')) this.marked.add(id);
        const startsOver = again && rerunFailed && !outcome.isInterrupted;
        if (retried && !startsOver) this.retried.set(id, retried);
      }
    }
  }

  /** Returns the task id of each row. */
  assignRows(spec: Spec, rows: RowIdentity[]): string[] {
    const tasks = this.tables.find((table) => table.spec === spec)?.assignRows(rows) ?? [];
    if (this.folder) this.writeTasks(this.folder.dir);
    return tasks.map(({ id }) => id);
  }

  /** Returns the task id of a row that was found during the run. */
  addRow(spec: Spec, row: RowIdentity): string {
    const table = this.tables.find((each) => each.spec === spec);
    if (!table || !this.folder) throw new Error('A row was found before its run had a folder.');
    const earlier = table.find(row);
    if (earlier) return earlier.id;
    const { id } = table.add(row);
    appendJsonLine(join(this.folder.dir, TASKS_FILE), { id, spec: spec.path, ...row });
    return id;
  }

  isDone(id: string): boolean {
    return this.done.has(id);
  }

  isMarked(id: string): boolean {
    return this.marked.has(id);
  }

  /** How many tasks of the spec began to act and have no result, and their row is gone. */
  countOrphans(spec: Spec): number {
    const orphans = this.tables.find((table) => table.spec === spec)?.withoutRow ?? [];
    return orphans.filter(({ isMarked, outcome }) => isMarked && !outcome).length;
  }

  /** How many tasks of the spec would run again, but their row is gone. */
  countDropped(spec: Spec): number {
    const gone = new Set(this.tables.find((table) => table.spec === spec)?.withoutRow);
    return this.replaced.filter(({ task }) => gone.has(task)).length;
  }

  /** The attempts that were retried before this process. */
  retriesOf(id: string): Failure[] {
    return this.retried.get(id) ?? [];
  }

  /** Flushes to disk before it returns, so that the task is not done twice even after a power cut. */
  mark(id: string): void {
    if (!this.folder) throw new Error('A task was about to act before its run had a folder.');
    if (this.marked.has(id)) return;
    const { dir, state } = this.folder;
    appendJsonLine(join(dir, MARKS_FILE), id, { flush: true });
    this.marked.add(id);
    state.countMarks(this.marked.size);
    state.add('acting', id);
  }

  end(result: TaskResult): void {
    this.folder?.state.delete('acting', result.id);
    this.totals.add(result);
  }

  /**
   * Rewrites the folder's files. It can be resumed after a kill at any point: the marks of tasks that run again are
   * removed while their results still show that they acted, and the count is never higher than the marks.
   */
  open(dir: string): RunState {
    const state = new RunState(dir);
    const { marks } = state;
    // Version 1 has no count, and gets one only after all its marks are written.
    if (marks !== undefined || !existsSync(join(dir, MARKS_FILE)))
      state.countMarks(Math.min(marks ?? 0, this.marked.size));
    this.writeTasks(dir);
    replaceFile(join(dir, MARKS_FILE), jsonLines(this.marked), { flush: true });
    for (const id of state.all('acting'))
      if (!this.marked.has(id) || this.done.has(id)) state.delete('acting', id);
    const retries = [...this.retried].flatMap(([id, errors]) => errors.map((error) => ({ id, error })));
    replaceFile(join(dir, RETRIES_FILE), jsonLines(retries));

    copyTaskFiles([...this.kept, ...this.replaced], dir);
    for (const result of resultsOf(
      this.replaced.filter(({ entry }) => entry.status !== 'skipped'),
      dir,
    ))
      appendJsonLine(join(dir, REPLACED_FILE), result);
    replaceFile(join(dir, RESULTS_FILE), jsonLines(this.countedResults(dir)), { flush: true });
    state.countMarks(this.marked.size);
    for (const id of this.marked) if (!this.done.has(id)) state.add('acting', id);
    this.folder = { dir, state };
    return state;
  }

  private *countedResults(dir: string): Generator<TaskResult> {
    for (const result of resultsOf(this.kept, dir)) {
      this.totals.add(result, { isEarlier: true });
      yield result;
    }
  }

  private writeTasks(dir: string): void {
    const lines = this.tables.flatMap(({ spec, tasks }) =>
      tasks.map(({ id, name, key, rest }) => ({ id, spec: spec.path, name, key, rest })),
    );
    replaceFile(join(dir, TASKS_FILE), jsonLines(lines), { flush: true });
  }
}

function runsAgain({ isMarked, outcome }: TaskRecord, repeatable: boolean, rerunFailed: boolean): boolean {
  const status = outcome?.entry.status;
  if (status === 'passed') return false;
  if (status === 'skipped') return true;
  const isHarmless = repeatable || !isMarked;
  // An interrupted task may have been done, so even --rerun-failed does not repeat its actions.
  if (outcome?.isInterrupted) return isHarmless;
  return rerunFailed || (status === 'error' && isHarmless);
}

/** In the order that they ended in each run, under the id and the path that they have in this one, which gets their checks' images. */
function* resultsOf(ended: Ended[], into: string): Generator<TaskResult> {
  for (const [dir, group] of groupedBy(ended, (each) => each.dir)) {
    const entries = group.sort((a, b) => a.entry.start - b.entry.start).map(({ entry }) => entry);
    let index = 0;
    for (const result of readResults(dir, entries)) {
      const { task, spec } = group[index++] as Ended;
      if (dir !== into) copyCheckImages(result, dir, into);
      yield { ...result, id: task.id, spec };
    }
  }
}

/** Copies the screenshots and downloads of results from other runs. Their names begin with the task's id. */
export function copyTaskFiles(ended: Pick<Ended, 'dir' | 'id'>[], into: string): void {
  for (const [dir, group] of groupedBy(ended, (each) => each.dir)) {
    const ids = new Set(group.map(({ id }) => id));
    for (const folder of dir === into ? [] : TASK_FOLDERS.filter((name) => existsSync(join(dir, name)))) {
      for (const name of readdirSync(join(dir, folder)).filter((each) => ids.has(each.replace(/-.*/, ''))))
        withWriteErrors(into, () =>
          cpSync(join(dir, folder, name), join(into, folder, name), { recursive: true }),
        );
    }
  }
}

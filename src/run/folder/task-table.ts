import type { Failure } from '../../core/results.js';
import type { Spec } from '../../core/spec.js';
import type { ResultEntry } from '../../report/stored-run.js';
import { matchRows } from './match-rows.js';
import type { RowIdentity } from './task-identity.js';

export interface TaskRecord {
  id: string;
  name: string;
  /** Unknown if `tasks.jsonl` does not have the task, and no result shows its row. */
  key?: string;
  rest?: string;
  /** It has begun to act, so the site may have changed. */
  isMarked?: boolean;
  /** Where its result is. */
  outcome?: { dir: string; id: string; entry: ResultEntry; isInterrupted: boolean };
  /** The attempts that have used up its retries. */
  retried?: Failure[];
}

export const hasBegun = ({ isMarked, outcome }: TaskRecord) =>
  isMarked === true || (outcome !== undefined && outcome.entry.status !== 'skipped');

/** The tasks of one spec in one run. A task keeps its id whatever becomes of its row. */
export class TaskTable {
  /** The tasks that had begun, and whose rows are gone. */
  withoutRow: TaskRecord[] = [];
  private readonly byId: Map<string, TaskRecord>;
  private earlier?: Map<string | undefined, TaskRecord>;

  constructor(
    readonly spec: Spec,
    tasks: TaskRecord[] = [],
  ) {
    this.byId = new Map(tasks.map((task) => [task.id, task]));
  }

  get tasks(): TaskRecord[] {
    return [...this.byId.values()];
  }

  /** Returns each row's task, and adds the missing ones. A task whose row is gone is dropped, unless it has begun. */
  assignRows(rows: RowIdentity[]): TaskRecord[] {
    const matched = matchRows(this.spec, rows, this.tasks);
    const present = new Set(matched);
    for (const task of this.tasks) if (!present.has(task) && !hasBegun(task)) this.byId.delete(task.id);
    this.withoutRow = this.tasks.filter((task) => !present.has(task));
    return rows.map((row, index) => Object.assign(matched[index] ?? this.add(row), row));
  }

  /** The earlier task of a row that never changes. Such rows may come one at a time. */
  find({ name, key }: RowIdentity): TaskRecord | undefined {
    this.earlier ??= new Map(this.tasks.map((task) => [task.key, task]));
    return this.byId.get(name) ?? this.earlier.get(key);
  }

  add({ name, key, rest }: Pick<TaskRecord, keyof RowIdentity>): TaskRecord {
    let id = name;
    while (this.byId.has(id)) id += '_0';
    const task = { id, name, key, rest };
    this.byId.set(id, task);
    return task;
  }
}

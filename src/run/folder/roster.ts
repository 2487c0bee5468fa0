import type { Failure } from '../../core/results.js';
import type { Spec } from '../../core/spec.js';
import type { Entry } from '../../report/stored-run.js';
import type { RowName } from './identity.js';
import { pair } from './pair.js';

/** All that is known of a task. */
export interface TaskRecord {
  id: string;
  name: string;
  /** Unknown if `tasks.jsonl` does not have the task, and no result shows its row. */
  key?: string;
  rest?: string;
  /** It has begun to act. */
  isMarked?: boolean;
  /** Where its result is. */
  ending?: { dir: string; id: string; entry: Entry; isInterrupted: boolean };
  /** The attempts that have used up its retries. */
  retried?: Failure[];
}

export const hasBegun = ({ isMarked, ending }: TaskRecord) =>
  isMarked === true || (ending !== undefined && ending.entry.status !== 'skipped');

/** The tasks of one spec in one run. A task keeps its id whatever becomes of its row. */
export class Roster {
  /** The tasks that had begun, and that `enrol` found no row for. */
  withoutRow: TaskRecord[] = [];
  private readonly byId: Map<string, TaskRecord>;

  constructor(
    readonly spec: Spec,
    tasks: TaskRecord[] = [],
  ) {
    this.byId = new Map(tasks.map((task) => [task.id, task]));
  }

  get tasks(): TaskRecord[] {
    return [...this.byId.values()];
  }

  /** Gives each row its task, which is new if it has none. Those that lost their rows before they began are forgotten. */
  enrol(rows: RowName[]): TaskRecord[] {
    const paired = pair(this.spec, rows, this.tasks);
    const present = new Set(paired);
    for (const task of this.tasks) if (!present.has(task) && !hasBegun(task)) this.byId.delete(task.id);
    this.withoutRow = this.tasks.filter((task) => !present.has(task));
    return rows.map((row, index) => Object.assign(paired[index] ?? this.add(row), row));
  }

  add({ name, key, rest }: Pick<TaskRecord, keyof RowName>): TaskRecord {
    let id = name;
    while (this.byId.has(id)) id += '_0';
    const task = { id, name, key, rest };
    this.byId.set(id, task);
    return task;
  }
}

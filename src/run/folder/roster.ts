// Which of the tasks that a run knows is which row of today's file.
import { isSecretColumn } from '../../core/batch.js';
import { UsageError } from '../../core/errors.js';
import type { Failure } from '../../core/results.js';
import type { Spec } from '../../core/spec.js';
import type { Entry } from '../../report/stored-run.js';
import type { RowName } from './identity.js';

/** All that is known of a task. */
export interface TaskRecord {
  id: string;
  name: string;
  /** Unknown if `tasks.jsonl` does not have the task, and no result shows its row. */
  key?: string;
  /** It has begun to act. */
  isMarked?: boolean;
  /** Where its result is. */
  ending?: { dir: string; id: string; entry: Entry; isInterrupted: boolean };
  /** The attempts that have used up its retries. */
  retried?: Failure[];
}

export const hasBegun = ({ isMarked, ending }: TaskRecord) =>
  isMarked === true || (ending !== undefined && ending.entry.status !== 'skipped');

/**
 * Gives each row its task, if it has one: that with all its values, else one whose own row is gone and that
 * differs only in what the spec does not use. No task goes to two rows.
 */
export function pair(spec: Spec, rows: RowName[], tasks: TaskRecord[]): (TaskRecord | undefined)[] {
  const left = new Map(tasks.map((task) => [task.name, task]));
  const paired = rows.map(({ name }) => {
    const task = left.get(name);
    left.delete(name);
    return task;
  });
  const gone = groupedBy([...left.values()], ({ key }) => key);
  const strangers = [...rows.keys()].filter((index) => !paired[index]);
  for (const [key, indices] of groupedBy(strangers, (index) => rows[index]?.key)) {
    const alike = gone.get(key) ?? [];
    if (alike.length * indices.length > 1 && usesSecrets(spec) && alike.some(({ isMarked }) => isMarked))
      throw new UsageError(
        `${spec.path} has edited rows that only their secret columns tell apart, so it is not known which were done. Put those rows back as they were.`,
      );
    // If some were deleted, those that are left must not pass for the ones that had not acted.
    if (alike.length > indices.length)
      alike.sort((a, b) => Number(b.isMarked ?? 0) - Number(a.isMarked ?? 0));
    for (const [place, index] of indices.entries()) paired[index] = alike[place];
  }
  return paired;
}

/** The tasks of one spec in one run. A task keeps its id whatever becomes of its row. */
export class Roster {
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
    return rows.map((row, index) => Object.assign(paired[index] ?? this.add(row), row));
  }

  add({ name, key }: Pick<TaskRecord, 'name' | 'key'>): TaskRecord {
    let id = name;
    while (this.byId.has(id)) id += '_0';
    const task = { id, name, key };
    this.byId.set(id, task);
    return task;
  }
}

function usesSecrets({ rows }: Spec): boolean {
  return rows?.columns.some(({ name }) => isSecretColumn(name, rows)) ?? false;
}

export function groupedBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

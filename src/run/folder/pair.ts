// Which of the tasks that a run knows is which row of today's file.
import { isSecretColumn } from '../../core/batch.js';
import { UsageError } from '../../core/errors.js';
import { groupedBy } from '../../core/group.js';
import type { Spec } from '../../core/spec.js';
import type { RowName } from './identity.js';

type Known = Partial<RowName> & { isMarked?: boolean };

/**
 * Gives each row its task, if it has one: that with all its values, else one whose own row is gone and that
 * differs only in what the spec does not use. No task goes to two rows.
 */
export function pair<T extends Known>(spec: Spec, rows: RowName[], tasks: T[]): (T | undefined)[] {
  const left = new Map(tasks.map((task) => [task.name, task]));
  const pairs = new Map<RowName, T | undefined>();
  for (const row of rows) {
    if (left.has(row.name)) pairs.set(row, left.get(row.name));
    left.delete(row.name);
  }
  const gone = groupedBy(left.values(), ({ key }) => key);
  const strangers = rows.filter((row) => !pairs.has(row));
  const variety = gone.size > 0 ? varietyOf(rows) : [];
  for (const [key, edited] of groupedBy(strangers, (row) => row.key)) {
    const alike = gone.get(key);
    if (alike) for (const [row, task] of pairTwins(spec, edited, alike, variety)) pairs.set(row, task);
  }
  return rows.map((row) => pairs.get(row));
}

/** Those go together that alone have some value, first in the most varied column. The others go by their order. */
function pairTwins<T extends Known>(
  spec: Spec,
  rows: RowName[],
  tasks: T[],
  variety: number[],
): Map<RowName, T | undefined> {
  // Secrets are no part of a name, so a wrong guess would send one of them twice.
  const usesSecrets = spec.rows?.columns.some(({ name }) => spec.rows && isSecretColumn(name, spec.rows));
  if (usesSecrets && rows.length * tasks.length > 1 && tasks.some(({ isMarked }) => isMarked))
    throw new UsageError(
      `${spec.path} has edited rows that it tells apart only by their secret columns, so it is not known which were done. Put those rows back as they were.`,
    );
  const pairs = new Map<RowName, T | undefined>();
  const free = new Set(tasks);
  const ofTasks = new Map(soleValues(tasks).map(({ value, holder }) => [value, holder]));
  const clues = soleValues(rows).sort((a, b) => (variety[b.column] ?? 0) - (variety[a.column] ?? 0));
  for (const { value, holder: row } of clues) {
    const task = ofTasks.get(value);
    if (task && !pairs.has(row) && free.delete(task)) pairs.set(row, task);
  }
  const [unpaired, rest] = [rows.filter((row) => !pairs.has(row)), [...free]];
  // If some were deleted, those that are left must not pass for the ones that had not acted.
  if (rest.length > unpaired.length) rest.sort((a, b) => Number(b.isMarked ?? 0) - Number(a.isMarked ?? 0));
  for (const [place, row] of unpaired.entries()) pairs.set(row, rest[place]);
  return pairs;
}

function valuesOf<T extends Known>(holder: T) {
  return holder.rest?.split(' ').map((value, column) => ({ value, column, holder })) ?? [];
}

function soleValues<T extends Known>(all: T[]) {
  const groups = groupedBy(all.flatMap(valuesOf), ({ value }) => value);
  return [...groups.values()].filter((group) => group.length === 1).flat();
}

/** How many values each unused column has. An order's number has many, and a note such as "done" few. */
function varietyOf(rows: RowName[]): number[] {
  const columns: Set<string>[] = [];
  for (const row of rows)
    for (const { value, column } of valuesOf(row))
      columns[column] = (columns[column] ?? new Set()).add(value);
  return columns.map(({ size }) => size);
}

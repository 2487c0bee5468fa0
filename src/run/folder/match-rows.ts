// Matches the current rows to the tasks of an earlier run.
import { isSecretColumn } from '../../core/batch.js';
import { UsageError } from '../../core/errors.js';
import { groupedBy } from '../../core/group.js';
import type { Spec } from '../../core/spec.js';
import type { RowIdentity } from './task-identity.js';

type Known = Partial<RowIdentity> & { isMarked?: boolean };

/**
 * Returns each row's task: the one with the same values, or else one whose own row is gone and that differs only in
 * unused columns. No task is matched twice.
 */
export function matchRows<T extends Known>(spec: Spec, rows: RowIdentity[], tasks: T[]): (T | undefined)[] {
  const left = new Map(tasks.map((task) => [task.name, task]));
  const matches = new Map<RowIdentity, T | undefined>();
  for (const row of rows) {
    if (left.has(row.name)) matches.set(row, left.get(row.name));
    left.delete(row.name);
  }
  const gone = groupedBy(left.values(), ({ key }) => key);
  const unmatched = rows.filter((row) => !matches.has(row));
  const distinctCounts = gone.size > 0 ? countDistinct(rows) : [];
  for (const [key, edited] of groupedBy(unmatched, (row) => row.key)) {
    const sameKey = gone.get(key);
    if (sameKey)
      for (const [row, task] of matchSameKey(spec, edited, sameKey, distinctCounts)) matches.set(row, task);
  }
  return rows.map((row) => matches.get(row));
}

/** Matches by a value that only one row and one task have, most varied column first. The rest match by order. */
function matchSameKey<T extends Known>(
  spec: Spec,
  rows: RowIdentity[],
  tasks: T[],
  distinctCounts: number[],
): Map<RowIdentity, T | undefined> {
  // Secrets are not hashed, so a wrong guess would send one of them twice.
  const usesSecrets = spec.rows?.columns.some(({ name }) => spec.rows && isSecretColumn(name, spec.rows));
  if (usesSecrets && rows.length * tasks.length > 1 && tasks.some(({ isMarked }) => isMarked))
    throw new UsageError(
      `${spec.path} has edited rows that it tells apart only by their secret columns, so it is not known which were done. Put those rows back as they were.`,
    );
  const matches = new Map<RowIdentity, T | undefined>();
  const free = new Set(tasks);
  const ofTasks = new Map(uniqueValues(tasks).map(({ value, item }) => [value, item]));
  const candidates = uniqueValues(rows).sort(
    (a, b) => (distinctCounts[b.column] ?? 0) - (distinctCounts[a.column] ?? 0),
  );
  for (const { value, item: row } of candidates) {
    const task = ofTasks.get(value);
    if (task && !matches.has(row) && free.delete(task)) matches.set(row, task);
  }
  const [remaining, rest] = [rows.filter((row) => !matches.has(row)), [...free]];
  // If rows were deleted, assume that the remaining ones are those that acted.
  if (rest.length > remaining.length) rest.sort((a, b) => Number(b.isMarked ?? 0) - Number(a.isMarked ?? 0));
  for (const [place, row] of remaining.entries()) matches.set(row, rest[place]);
  return matches;
}

function valuesOf<T extends Known>(item: T) {
  return item.rest?.split(' ').map((value, column) => ({ value, column, item })) ?? [];
}

function uniqueValues<T extends Known>(all: T[]) {
  const groups = groupedBy(all.flatMap(valuesOf), ({ value }) => value);
  return [...groups.values()].filter((group) => group.length === 1).flat();
}

/** How many values each unused column has. An order's number has many, and a note such as "done" few. */
function countDistinct(rows: RowIdentity[]): number[] {
  const columns: Set<string>[] = [];
  for (const row of rows)
    for (const { value, column } of valuesOf(row))
      columns[column] = (columns[column] ?? new Set()).add(value);
  return columns.map(({ size }) => size);
}

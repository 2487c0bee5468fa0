// Which tasks a run has to do.

import type { JsonObject } from '../../core/json.js';
import type { Spec } from '../../core/spec.js';
import { lookUp } from '../../core/values/path.js';
import { hash } from '../../lock/hash.js';
import { loadRun } from '../../report/stored-run.js';
import type { Entry } from '../../spec/rows/read.js';
import type { Item } from '../../spec/rows/table.js';
import type { Journal } from '../folder/journal.js';
import type { RunPlan } from '../folder/run-inputs.js';
import { RowIdentifier, type RowIdentity, rowHashesOf, singleTaskId } from '../folder/task-identity.js';
import { DiskQueue } from './disk-queue.js';

type Listed = Omit<Entry, 'stored'>;

interface Pending {
  id: string;
  row?: JsonObject;
}

interface Fifo<T> {
  length: number;
  shift(): T | undefined;
  close?(): void;
}

/** Every task of a spec, whatever the shard. */
export interface TaskList {
  names: RowIdentity[];
  /** In the same order. */
  rows: Fifo<Listed>;
  twins?: string;
}

export interface Backlog {
  /** Tasks to run. */
  todo: Fifo<Pending>;
  /** Tasks that had begun to act when a process was killed, and must not run again. */
  interrupted: Pending[];
  /** How many of its tasks have a result already. */
  done: number;
  /** How many rows were left out because their workbook hides them. */
  hidden?: number;
}

export function rowProviderOf(spec: Spec, specs: Spec[]): Spec | undefined {
  const source = spec.rows?.source;
  return source?.kind === 'result' ? specs.find(({ path }) => path === source.spec) : undefined;
}

/**
 * Rows are assigned by their values, so adding rows moves no others. Specs without rows are assigned in turn. A spec
 * that provides rows stays with the specs that use them, or every shard would have to run it.
 */
export function shardFilter(spec: Spec, specs: Spec[], plan: RunPlan): (row: RowIdentity) => boolean {
  const { shard, dealtBy } = plan;
  if (!shard) return () => true;
  const provider = rowProviderOf(spec, specs);
  if (provider) return shardFilter(provider, specs, plan);
  const isUnsplit = (each: Spec) => !each.rows || specs.some((other) => rowProviderOf(other, specs) === each);
  const isOurs = (number: number) => number % shard.total === shard.index - 1;
  if (!isUnsplit(spec)) return (row) => isOurs(Number.parseInt(hash(row[dealtBy], 8), 16));
  const place = specs.filter(
    (each) => each.path < spec.path && isUnsplit(each) && !rowProviderOf(each, specs),
  ).length;
  return () => isOurs(place);
}

export const singleTaskOf = (spec: Spec): RowIdentity => ({ name: singleTaskId(spec), ...rowHashesOf(spec) });

/** Throws a UsageError for rows that cannot be read. `dir` has the results that rows may come from. */
export async function taskListOf(spec: Spec, dir?: string): Promise<TaskList> {
  if (!spec.rows) return { names: [singleTaskOf(spec)], rows: [] };
  const { readEntries } = await import('../../spec/rows/read.js');
  const { source } = spec.rows;
  const results = source.kind === 'result' && dir ? resultItems(dir, source) : [];
  const [namer, rows] = [new RowIdentifier(spec), new DiskQueue<Listed>()];
  const names: RowIdentity[] = [];
  try {
    // A hidden row is still a task, so that a filter cannot have one row taken for another.
    for await (const { stored, ...listed } of readEntries(spec.rows, results)) {
      names.push(namer.name(stored));
      rows.push(listed);
    }
  } catch (error) {
    rows.close();
    throw error;
  }
  return { names, rows, twins: namer.twins() };
}

/** Consumes the list. This is a second pass, because rows can be matched to tasks only once all are known. */
export function backlogOf(
  spec: Spec,
  { names, rows }: TaskList,
  isOurs: (row: RowIdentity) => boolean,
  journal: Journal,
): Backlog {
  const ids = journal.assignRows(spec, names.filter(isOurs)).reverse();
  const todo = spec.rows ? new DiskQueue<Pending>() : ([] as Pending[]);
  const backlog: Backlog = { todo, interrupted: [], done: 0 };
  for (const name of names) {
    const { row, isHidden } = rows.shift() ?? {};
    const id = isOurs(name) ? ids.pop() : undefined;
    if (id === undefined) continue;
    if (journal.isDone(id)) backlog.done++;
    else if (journal.isMarked(id) && !spec.pacing.repeatable) backlog.interrupted.push({ id, row });
    else if (isHidden) backlog.hidden = (backlog.hidden ?? 0) + 1;
    else todo.push({ id, row });
  }
  rows.close?.();
  return backlog;
}

async function* resultItems(
  dir: string,
  { spec, field }: { spec: string; field: string },
): AsyncGenerator<Item> {
  const run = await loadRun(dir);
  const passed = run.entries.filter((entry) => entry.spec === spec && entry.status === 'passed');
  for (const { data } of run.read(passed)) {
    for (const { path, value = null } of lookUp(data, field)) {
      for (const item of Array.isArray(value) ? value : [value])
        yield { place: `An item of \`${path}\` in ${spec}`, value: item };
    }
  }
}

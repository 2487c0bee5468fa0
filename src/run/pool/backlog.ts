// Which tasks a run has to do.

import type { JsonObject } from '../../core/json.js';
import type { Spec } from '../../core/spec.js';
import { lookUp } from '../../core/values/path.js';
import { hash } from '../../lock/hash.js';
import { loadRun } from '../../report/stored-run.js';
import type { Entry } from '../../spec/rows/read.js';
import type { Item } from '../../spec/rows/table.js';
import { type RowName, RowNamer, soleTaskId, traitsOf } from '../folder/identity.js';
import type { Journal } from '../folder/journal.js';
import type { RunPlan } from '../folder/plan.js';
import { Spool } from './spool.js';

type Listed = Omit<Entry, 'stored'>;

export interface Pending {
  id: string;
  row?: JsonObject;
}

interface Queue<T> {
  length: number;
  shift(): T | undefined;
  close?(): void;
}

/** Every task of a spec, whatever the shard. */
export interface TaskList {
  names: RowName[];
  /** In the same order. */
  rows: Queue<Listed>;
  twins?: string;
}

export interface Backlog {
  /** Tasks to run. */
  todo: Queue<Pending>;
  /** Tasks that a killed process had set about, and that may not be done again. */
  cutShort: Pending[];
  /** How many of its tasks have a result already. */
  done: number;
  /** How many rows were left out because their workbook hides them. */
  hidden?: number;
}

export function originOf(spec: Spec, specs: Spec[]): Spec | undefined {
  const source = spec.rows?.source;
  return source?.kind === 'result' ? specs.find(({ path }) => path === source.spec) : undefined;
}

/**
 * Rows are dealt by their values, so that adding some moves no other. Other specs are dealt in turn.
 * A spec that gives rows stays with those that take them, or each shard would have to run it.
 */
export function shardFilter(spec: Spec, specs: Spec[], plan: RunPlan): (row: RowName) => boolean {
  const { shard, dealtBy } = plan;
  if (!shard) return () => true;
  const origin = originOf(spec, specs);
  if (origin) return shardFilter(origin, specs, plan);
  const goesWhole = (each: Spec) => !each.rows || specs.some((other) => originOf(other, specs) === each);
  const isOurs = (number: number) => number % shard.total === shard.index - 1;
  if (!goesWhole(spec)) return (row) => isOurs(Number.parseInt(hash(row[dealtBy], 8), 16));
  const place = specs.filter(
    (each) => each.path < spec.path && goesWhole(each) && !originOf(each, specs),
  ).length;
  return () => isOurs(place);
}

export const soleTaskOf = (spec: Spec): RowName => ({ name: soleTaskId(spec), ...traitsOf(spec) });

/** Throws a UsageError for rows that cannot be read. `dir` has the results that rows may come from. */
export async function taskListOf(spec: Spec, dir?: string): Promise<TaskList> {
  if (!spec.rows) return { names: [soleTaskOf(spec)], rows: [] };
  const { readEntries } = await import('../../spec/rows/read.js');
  const { source } = spec.rows;
  const results = source.kind === 'result' && dir ? resultItems(dir, source) : [];
  const [namer, rows] = [new RowNamer(spec), new Spool<Listed>()];
  const names: RowName[] = [];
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

/** Uses the list up. Which task a row is can be told only once all are known, so they are sorted in a second pass. */
export function backlogOf(
  spec: Spec,
  { names, rows }: TaskList,
  isOurs: (row: RowName) => boolean,
  journal: Journal,
): Backlog {
  const ids = journal.enrol(spec, names.filter(isOurs)).reverse();
  const todo = spec.rows ? new Spool<Pending>() : ([] as Pending[]);
  const backlog: Backlog = { todo, cutShort: [], done: 0 };
  for (const name of names) {
    const { row, isHidden } = rows.shift() ?? {};
    const id = isOurs(name) ? ids.pop() : undefined;
    if (id === undefined) continue;
    if (journal.isDone(id)) backlog.done++;
    else if (journal.isMarked(id) && !spec.pacing.repeatable) backlog.cutShort.push({ id, row });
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

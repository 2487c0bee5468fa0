// Which tasks a run has to do.
import type { Shard } from '../../core/batch.js';
import type { JsonObject } from '../../core/json.js';
import type { Spec } from '../../core/spec.js';
import { lookUp } from '../../core/values/path.js';
import { hash } from '../../lock/hash.js';
import { loadRun } from '../../report/stored-run.js';
import type { Item } from '../../spec/rows/read.js';
import { RowNamer, recordOf, type SpecRecord, soleTaskId } from '../folder/identity.js';
import type { Journal } from '../folder/journal.js';
import { Spool } from './spool.js';

export interface Pending {
  id: string;
  row?: JsonObject;
}

export interface Backlog {
  /** Tasks to run. */
  todo: { length: number; shift(): Pending | undefined; close?(): void };
  /** Tasks that a killed process had set about, and that may not be done again. */
  cutShort: Pending[];
  /** How many of its tasks have a result already. */
  done: number;
  /** How many rows were left out because their workbook hides them. */
  hidden?: number;
  record: SpecRecord;
}

export function originOf(spec: Spec, specs: Spec[]): Spec | undefined {
  const source = spec.rows?.source;
  return source?.kind === 'result' ? specs.find(({ path }) => path === source.spec) : undefined;
}

/**
 * Rows are dealt by their ids, so that adding some moves no other. Other specs are dealt in turn.
 * A spec that gives rows stays with those that take them, or each shard would have to run it.
 */
export function shardFilter(spec: Spec, specs: Spec[], shard?: Shard): (id: string) => boolean {
  if (!shard) return () => true;
  const origin = originOf(spec, specs);
  if (origin) return shardFilter(origin, specs, shard);
  const goesWhole = (each: Spec) => !each.rows || specs.some((other) => originOf(other, specs) === each);
  const isOurs = (number: number) => number % shard.total === shard.index - 1;
  if (!goesWhole(spec)) return (id) => isOurs(Number.parseInt(hash(id, 8), 16));
  const place = specs.filter(
    (each) => each.path < spec.path && goesWhole(each) && !originOf(each, specs),
  ).length;
  return () => isOurs(place);
}

/** Throws a UsageError for rows that cannot be read. `dir` has the results that rows may come from. */
export async function backlogOf(
  spec: Spec,
  isOurs: (id: string) => boolean,
  journal: Journal,
  dir?: string,
): Promise<Backlog> {
  const todo = spec.rows ? new Spool<Pending>() : ([] as Pending[]);
  const backlog: Backlog = { todo, cutShort: [], done: 0, record: recordOf(spec) };
  const add = (task: Pending) => {
    if (!isOurs(task.id)) return;
    if (journal.isDone(task.id)) backlog.done++;
    else if (journal.isMarked(task.id) && !spec.pacing.repeatable) backlog.cutShort.push(task);
    else todo.push(task);
  };
  if (!spec.rows) {
    add({ id: soleTaskId(spec) });
    return backlog;
  }

  const { readEntries } = await import('../../spec/rows/read.js');
  const { source } = spec.rows;
  const results = source.kind === 'result' && dir ? resultItems(dir, source) : [];
  const namer = new RowNamer(spec);
  try {
    for await (const { row, stored, isHidden } of readEntries(spec.rows, results)) {
      // A hidden row keeps its place among identical ones, so that a filter renames no task.
      const id = namer.name(stored);
      if (isHidden) backlog.hidden = (backlog.hidden ?? 0) + 1;
      else add({ id, row });
    }
  } catch (error) {
    backlog.todo.close?.();
    throw error;
  }
  Object.assign(backlog.record, namer.record());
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

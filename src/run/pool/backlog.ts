// Which tasks a run has to do.

import type { FoundPage } from '../../core/crawl.js';
import { UsageError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { repeatId, withoutRepeat } from '../../core/repeats.js';
import type { Spec } from '../../core/spec.js';
import { counted, formatCount } from '../../core/text.js';
import { lookUp } from '../../core/values/path.js';
import { hash } from '../../lock/hash.js';
import { firstPasses, loadRun } from '../../report/stored-run.js';
import type { Entry } from '../../spec/rows/read.js';
import type { Item } from '../../spec/rows/table.js';
import type { Journal } from '../folder/journal.js';
import type { RunPlan } from '../folder/run-inputs.js';
import { RowIdentifier, type RowIdentity, rowHashesOf, singleTaskId } from '../folder/task-identity.js';
import { DiskQueue } from './disk-queue.js';

const MAX_REPEATED_TASKS = 1_000_000;

type Listed = Omit<Entry, 'stored'>;

interface Pending {
  id: string;
  row?: JsonObject;
  page?: FoundPage;
}

interface Fifo<T> {
  length: number;
  push(item: T): unknown;
  shift(): T | undefined;
  close?(): void;
}

/** Every task of a spec, whatever the shard. */
export interface TaskList {
  /** The first repeat of every row, then the second, and so on. */
  names: RowIdentity[];
  repeats: number;
  /** In the order of one repeat. */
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
  /** The places in `todo` at which another repeat begins. */
  repeatStarts?: Set<number>;
}

export function rowProviderOf(spec: Spec, specs: Spec[]): Spec | undefined {
  const source = spec.rows?.source;
  return source?.kind === 'result' ? specs.find(({ path }) => path === source.spec) : undefined;
}

/**
 * Rows are assigned by their values, so adding rows moves no others. Specs without rows are assigned in turn, and so
 * are crawls, where any page may lead to any other. A spec
 * that provides rows stays with the specs that use them, or every shard would have to run it. A task's
 * repeats stay together, so that they can be compared.
 */
export function shardFilter(spec: Spec, specs: Spec[], plan: RunPlan): (row: RowIdentity) => boolean {
  const { shard, dealtBy } = plan;
  if (!shard) return () => true;
  const provider = rowProviderOf(spec, specs);
  if (provider) return shardFilter(provider, specs, plan);
  const isUnsplit = (each: Spec) =>
    !each.rows || each.crawl || specs.some((other) => rowProviderOf(other, specs) === each);
  const isOurs = (number: number) => number % shard.total === shard.index - 1;
  if (!isUnsplit(spec)) return (row) => isOurs(Number.parseInt(hash(withoutRepeat(row[dealtBy]), 8), 16));
  const place = specs.filter(
    (each) => each.path < spec.path && isUnsplit(each) && !rowProviderOf(each, specs),
  ).length;
  return () => isOurs(place);
}

export const singleTaskOf = (spec: Spec): RowIdentity => ({ name: singleTaskId(spec), ...rowHashesOf(spec) });

/** Throws a UsageError for rows that cannot be read. `dir` has the results that rows may come from. */
export async function taskListOf(spec: Spec, repeats = 1, dir?: string): Promise<TaskList> {
  if (!spec.rows) return { names: repeated([singleTaskOf(spec)], repeats), repeats, rows: [] };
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
    if (repeats > 1 && names.length * repeats > MAX_REPEATED_TASKS)
      throw new UsageError(
        `${spec.path} has ${counted(names.length, 'row')}, and --repeat-each may make at most ${formatCount(MAX_REPEATED_TASKS)} tasks of them.`,
      );
  } catch (error) {
    rows.close();
    throw error;
  }
  return { names: repeated(names, repeats), repeats, rows, twins: namer.twins() };
}

/** The keys differ too, so that a resume never takes one repeat for another. */
function repeated(names: RowIdentity[], repeats: number): RowIdentity[] {
  const later = Array.from({ length: repeats - 1 }, (_, index) =>
    names.map(({ name, key, rest }) => ({
      name: repeatId(name, index + 2),
      key: repeatId(key, index + 2),
      rest,
    })),
  );
  return names.concat(...later);
}

/** Consumes the list. This is a second pass, because rows can be matched to tasks only once all are known. */
export function backlogOf(
  spec: Spec,
  { names, repeats, rows }: TaskList,
  isOurs: (row: RowIdentity) => boolean,
  journal: Journal,
): Backlog {
  const ids = journal.assignRows(spec, names.filter(isOurs)).reverse();
  const todo = spec.rows ? new DiskQueue<Pending>() : ([] as Pending[]);
  const backlog: Backlog = { todo, interrupted: [], done: 0, repeatStarts: new Set() };
  const perRepeat = names.length / repeats;
  for (const [index, name] of names.entries()) {
    if (index % perRepeat === 0) backlog.repeatStarts?.add(todo.length);
    const listed = rows.shift();
    // It goes to the back, for the next repeat.
    if (listed && index < names.length - perRepeat) rows.push(listed);
    const { row, isHidden } = listed ?? {};
    const id = isOurs(name) ? ids.pop() : undefined;
    if (id === undefined) continue;
    if (journal.isDone(id)) backlog.done++;
    else if (journal.isMarked(id) && !spec.pacing.repeatable) backlog.interrupted.push({ id, row });
    else if (isHidden) backlog.hidden = (backlog.hidden ?? 0) + Number(index < perRepeat);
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
  const passed = firstPasses(run.entries.filter((entry) => entry.spec === spec));
  for (const { data } of run.read(passed)) {
    for (const { path, value = null } of lookUp(data, field)) {
      for (const item of Array.isArray(value) ? value : [value])
        yield { place: `An item of \`${path}\` in ${spec}`, value: item };
    }
  }
}

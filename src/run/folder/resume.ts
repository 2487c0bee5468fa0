// Which runs a resume continues, and in which folder.
import { UsageError } from '../../core/errors.js';
import { type DoneRows, findDoneRows, historyOf, type SpecHistory } from './done-rows.js';
import type { Takeover } from './new-run-guard.js';
import { withAdvice } from './overlap.js';
import type { CurrentSpec, PastRun, PastSpec } from './past-run.js';
import { pathsOf, type RunPlan } from './run-inputs.js';
import { checksumOf } from './task-identity.js';
import type { TaskTable } from './task-table.js';

export interface Resumption extends Takeover {
  tables: TaskTable[];
  /** The runs that are continued. */
  sources: PastRun[];
  /** The run whose folder is reused. Undefined if a new folder takes the tasks over. */
  reused?: PastRun;
}

/** Also sets `plan.dealtBy`, which `onlyThisShard` depends on. `runs` is newest first. */
export async function resume(
  currentSpecs: CurrentSpec[],
  runs: PastRun[],
  out: string,
  plan: RunPlan,
  onlyThisShard: (current: CurrentSpec) => CurrentSpec,
): Promise<Resumption> {
  const histories = new Map<CurrentSpec, SpecHistory>();
  const found: DoneRows[] = [];
  try {
    for (const current of currentSpecs) histories.set(current, await historyOf(current, runs, plan.shard));
    for (const [current, { base }] of histories) keepSharding(plan, current, base);
    for (const [current, history] of histories)
      found.push(await findDoneRows(onlyThisShard(current), history));
  } catch (error) {
    throw withAdvice(error);
  }
  const bases = [...histories.values()].flatMap(({ base }) => base ?? []);
  const newest = runs.find((run) => bases.some((base) => base.run === run));
  if (!newest) throw nothingToContinue(out, runs);

  // A folder's reports cover all its specs, so it is reused only if all of them run again, under the same paths.
  const here = [...histories].flatMap(([{ spec }, { base }]) =>
    base?.run === newest && base.path === spec.path ? spec.path : [],
  );
  const reused =
    newest.plan && pathsOf(newest.plan).every((path) => here.includes(path)) ? newest : undefined;
  return {
    reused,
    tables: found.map(({ table }) => table),
    sources: [...new Set(found.flatMap(({ sources }) => sources.map(({ run }) => run)))],
    warnings: found.flatMap(({ warnings }) => warnings),
    replaced: bases.filter(({ run }) => run !== reused),
    covered: found.flatMap(({ covered }) => covered),
  };
}

/** All shards must split the rows in the same way, or a row could be in two of them. */
export function keepSharding(plan: RunPlan, { spec, rows }: CurrentSpec, base?: PastSpec): void {
  if (!plan.shard || base?.run.plan?.dealtBy !== 'name') return;
  plan.dealtBy = 'name';
  if (spec.rows && rows && base.record?.rows !== checksumOf(rows.map(({ name }) => name)))
    throw new UsageError(
      `Run ${base.id} cannot be continued: an earlier taskrun split the rows of ${spec.path} into shards by all their values, and some have changed. Put them back as they were.`,
    );
}

function nothingToContinue(out: string, runs: PastRun[]): UsageError {
  const plan = runs.find((run) => run.plan)?.plan;
  const shard = plan?.shard ? ` with --shard ${plan.shard.index}/${plan.shard.total}` : '';
  const newest = plan ? ` The newest there ran ${pathsOf(plan).slice(0, 10).join(', ')}${shard}.` : '';
  return new UsageError(
    `There is no run of these specs to continue in ${out}.${newest} Repeat that run's command, or leave out --resume and --rerun-failed to start a new run.`,
  );
}

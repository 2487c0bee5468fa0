// Which runs a resume continues, and in which folder.
import { UsageError } from '../../core/errors.js';
import type { Bearing } from './afresh.js';
import { sumOf } from './identity.js';
import { type Inheritance, inherit, type Lineage, lineageOf } from './lineage.js';
import { withWayOut } from './overlap.js';
import type { Part, Subject } from './past-run.js';
import { PastRun } from './past-run.js';
import { pathsOf, type RunPlan } from './plan.js';
import type { Roster } from './roster.js';

export interface Resumption extends Bearing {
  rosters: Roster[];
  sources: PastRun[];
  /** Left out if a new folder has to take the tasks over. */
  home?: PastRun;
}

/** Sets the plan's way of dealing rows, which `dealt` then follows to leave out those of other shards. */
export async function resume(
  subjects: Subject[],
  out: string,
  plan: RunPlan,
  dealt: (subject: Subject) => Subject,
): Promise<Resumption> {
  const runs = await PastRun.allIn(out, subjects);
  const lineages = new Map<Subject, Lineage>();
  const found: Inheritance[] = [];
  try {
    for (const subject of subjects) lineages.set(subject, await lineageOf(subject, runs, plan.shard));
    for (const [subject, { base }] of lineages) keepDealing(plan, subject, base);
    for (const [subject, lineage] of lineages) found.push(await inherit(dealt(subject), lineage));
  } catch (error) {
    throw withWayOut(error);
  }
  const bases = [...lineages.values()].flatMap(({ base }) => base ?? []);
  const newest = runs.find((run) => bases.some((base) => base.run === run));
  if (!newest) throw nothingToContinue(out, runs);

  // A folder's reports speak for all its specs, so it goes on only if they are all here, under the same paths.
  const here = [...lineages].flatMap(([{ spec }, { base }]) =>
    base?.run === newest && base.path === spec.path ? spec.path : [],
  );
  const home = newest.plan && pathsOf(newest.plan).every((path) => here.includes(path)) ? newest : undefined;
  return {
    home,
    rosters: found.map(({ roster }) => roster),
    sources: [...new Set(found.flatMap(({ sources }) => sources.map(({ run }) => run)))],
    warnings: found.flatMap(({ warnings }) => warnings),
    replaced: bases.filter(({ run }) => run !== home),
    covered: found.flatMap(({ covered }) => covered),
  };
}

/** The shards of a job must all deal its rows in one way, or a row would be in two. */
function keepDealing(plan: RunPlan, { spec, rows }: Subject, base?: Part): void {
  if (!plan.shard || base?.run.plan?.dealtBy !== 'name') return;
  plan.dealtBy = 'name';
  if (spec.rows && rows && base.record?.rows !== sumOf(rows.map(({ name }) => name)))
    throw new UsageError(
      `Run ${base.id} cannot be continued: an earlier taskrun dealt the rows of ${spec.path} to shards by all their values, and some have changed. Put them back as they were.`,
    );
}

function nothingToContinue(out: string, runs: PastRun[]): UsageError {
  const plan = runs.find((run) => run.plan)?.plan;
  const shard = plan?.shard ? ` with --shard ${plan.shard.index}/${plan.shard.total}` : '';
  const newest = plan ? ` The newest there ran ${pathsOf(plan).slice(0, 10).join(', ')}${shard}.` : '';
  return new UsageError(
    `There is no run of these specs to continue in ${out}.${newest} Repeat that run's command, or leave out --resume and --rerun-failed to start afresh.`,
  );
}

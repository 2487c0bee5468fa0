// `plan.json`: what a run was made from, for whoever continues or merges it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Shard } from '../../core/batch.js';
import { UsageError } from '../../core/errors.js';
import { replaceFile } from '../../report/disk.js';
import { listRuns, type RunListing } from '../../report/index.js';
import type { SpecRecord } from './identity.js';

const PLAN_FILE = 'plan.json';

export interface RunPlan {
  shard?: Shard;
  /** By the spec's path. */
  specs: Record<string, SpecRecord>;
}

export function writePlan(dir: string, plan: RunPlan): void {
  replaceFile(join(dir, PLAN_FILE), [`${JSON.stringify(plan, null, 2)}\n`], { flush: true });
}

/** Undefined for a run that was killed before its first task. */
export function readPlan(dir: string): RunPlan | undefined {
  const file = join(dir, PLAN_FILE);
  try {
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  } catch {
    throw new UsageError(`${file} is damaged: it is not JSON.`);
  }
}

export const pathsOf = ({ specs }: RunPlan) => Object.keys(specs).sort();

/** The newest run of these very specs and this shard. One that read the same row files comes first. */
export async function runToContinue(out: string, wanted: RunPlan): Promise<RunListing & { plan: RunPlan }> {
  const runs = (await listRuns(out)).reverse().flatMap((run) => {
    const plan = readPlan(run.dir);
    return plan ? { ...run, plan } : [];
  });
  const paths = pathsOf(wanted);
  const alike = runs.filter(
    ({ plan }) => isDeepStrictEqual(pathsOf(plan), paths) && isDeepStrictEqual(plan.shard, wanted.shard),
  );
  const hasSameFiles = (plan: RunPlan) =>
    paths.every((path) => plan.specs[path]?.file === wanted.specs[path]?.file);
  const found = alike.find(({ plan }) => hasSameFiles(plan)) ?? alike[0];
  if (found) return found;

  const { plan } = runs[0] ?? {};
  const shard = plan?.shard ? ` with --shard ${plan.shard.index}/${plan.shard.total}` : '';
  const newest = plan ? ` The newest there ran ${pathsOf(plan).slice(0, 10).join(', ')}${shard}.` : '';
  throw new UsageError(
    `There is no run of these specs to continue in ${out}.${newest} Repeat that run's command from the same folder, or leave out --resume and --rerun-failed to start afresh.`,
  );
}

/** Refuses what would mix the results of two different jobs, or take done rows for new ones. */
export function refuseChanges(id: string, before: RunPlan, now: RunPlan): void {
  const problems = Object.entries(now.specs).flatMap(([path, record]) => {
    const change = changeIn(before.specs[path] ?? record, record);
    return change ? { message: `Run ${id} cannot be continued: ${path} ${change}` } : [];
  });
  if (problems.length > 0) throw new UsageError(problems);
}

function changeIn(before: SpecRecord, now: SpecRecord): string | undefined {
  if (before.digest !== now.digest) {
    return 'has changed since, or its sub-flows, vars or config have. Put it back, or start a new run with the rows that are left. Only rows, rate, concurrency, retries, repeatable and limits may change.';
  }
  // Rows that come from another spec are not known yet, and follow from results that stay.
  if (!before.columns && !now.columns) return undefined;
  if (!isDeepStrictEqual(before.columns, now.columns)) {
    const [then, current] = [before, now].map(({ columns }) => columns?.join(', ') ?? 'none');
    return `had the columns ${then}, and now has ${current}. Rows that are done would look new. Put the columns back.`;
  }
  return before.twins !== now.twins
    ? 'has rows that differ only in secret columns, so they are known by their order. Put those rows back as they were.'
    : undefined;
}

// Finds the results to judge: those that a resume would have kept, had the checks not been edited.
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../core/errors.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import { listRuns } from '../report/index.js';
import { checkRecordOf } from '../run/folder/check-record.js';
import { findDoneRows, historyOf } from '../run/folder/done-rows.js';
import { type CurrentSpec, PastRun, type PastSpec } from '../run/folder/past-run.js';
import { keepSharding } from '../run/folder/resume.js';
import type { RunPlan } from '../run/folder/run-inputs.js';
import { checksumOf, recordOf, type SpecRecord } from '../run/folder/task-identity.js';
import type { TaskRecord } from '../run/folder/task-table.js';
import { shardFilter, taskListOf } from '../run/pool/backlog.js';

export interface StoredSpec {
  spec: Spec;
  tasks: TaskRecord[];
  /** The run that is judged first, then any other that has acted on its rows. */
  sources: [PastSpec, ...PastSpec[]];
  /** The checks that those runs had. */
  keys: Record<string, string[]>;
}

/** Reads only. The plan is that of the new run. */
export async function readStored(
  specs: Spec[],
  settings: Settings,
): Promise<{ plan: RunPlan; stored: StoredSpec[] }> {
  const { out, shard } = settings;
  const plan: RunPlan = { shard, dealtBy: 'key', specs: {} };
  const currents: CurrentSpec[] = specs.map((spec) => ({ spec, record: recordOf(spec, out) }));
  const runs = (await listRuns(out)).reverse().map((run) => new PastRun(run, currents));
  const stored: StoredSpec[] = [];
  for (const current of currents) {
    const { spec, record } = current;
    const newest = await newestOf(current, runs, settings);
    const { digest, content, repeatEach } = newest.record as SpecRecord;
    const isKnownAhead = !spec.crawl && (!spec.rows || ['file', 'list'].includes(spec.rows.source.kind));
    const list = isKnownAhead ? await taskListOf(spec, repeatEach) : undefined;
    list?.rows.close?.();
    Object.assign(record, { repeatEach, twins: list?.twins });
    current.rows = list?.names;
    current.record = { ...record, digest, content };

    const history = await historyOf(current, runs, shard);
    const { base = newest } = history;
    if (!base.isSameSpec) throw changedSince(base, spec);
    keepSharding(plan, current, base);
    const rows = current.rows?.filter(shardFilter(spec, specs, plan));
    const { table, sources } = await findDoneRows({ ...current, rows }, history);
    for (const { run, id } of sources) {
      const { holder } = await run.claim();
      if (holder) throw new UsageError(`Run ${id} is still going, in ${holder}. Let it end, or stop it.`);
    }
    // Rows are known by the columns that the spec uses, so a done row could now be taken for a new one.
    const { usedColumns = record.usedColumns, checks: keys = checkRecordOf(spec).checks } =
      newest.record as SpecRecord;
    if (usedColumns !== record.usedColumns && table.withoutRow.length > 0)
      throw new UsageError(
        `The checks of ${spec.path} use other columns than in run ${base.id}, and ${counted(table.withoutRow.length, 'row')} of that run changed too, so it is not known which rows were done. Put the rows back as they were.`,
      );
    // Rows that were added after a run had finished are no part of it.
    const tasks = table.tasks.filter(
      ({ outcome, isMarked }) => outcome || isMarked || !base.run.listing.finished,
    );
    const checksum = spec.rows && list && checksumOf(list.names.map((row) => row[plan.dealtBy]));
    plan.specs[spec.path] = { ...record, rows: checksum };
    stored.push({ spec, tasks, keys, sources: [base, ...sources.slice(1)] });
  }
  return { plan, stored };
}

/** The newest run in which the spec did what it does now. */
async function newestOf(current: CurrentSpec, runs: PastRun[], { out, shard }: Settings): Promise<PastSpec> {
  const { spec, record } = current;
  const all = (await Promise.all(runs.map((run) => run.findSpec(current)))).filter(
    (past) => past !== undefined,
  );
  all[0]?.run.refuseDamage();
  const similar = all.filter(({ run }) => isDeepStrictEqual(run.plan?.shard, shard));
  const same = similar.filter((past) => past.isSameSpec || past.record?.work === record.work);
  const found = same.find((past) => past.isSameFile) ?? same[0];
  if (found) return found;
  if (similar[0]) throw changedSince(similar[0], spec);
  const other = all[0]?.run.plan?.shard;
  const advice = other
    ? `The newest had --shard ${other.index}/${other.total}. Recheck each shard with its --shard, then merge them.`
    : 'Run it first.';
  throw new UsageError(`There is no such run of ${spec.path} to recheck in ${out}. ${advice}`);
}

function changedSince({ id, record }: PastSpec, { path }: Spec): UsageError {
  return new UsageError(
    record?.work === undefined
      ? `${path} has changed since run ${id}. An earlier taskrun made that run, so it is not known whether only checks changed. Put the spec back and recheck it once. Then edit its checks, and recheck it again.`
      : `Run ${id} cannot be rechecked: more than the checks of ${path} has changed since. Its steps, \`extract\` and sub-flows, and the vars and config that they use, must be as they were. Put them back, or run it again.`,
  );
}

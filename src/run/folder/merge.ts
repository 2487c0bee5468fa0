// Joins the shards of a run into one ordinary run.
import { cpSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../core/errors.js';
import type { Settings } from '../../core/settings.js';
import { buildReports } from '../../report/build-reports.js';
import { jsonLines, replaceFile, withWriteErrors } from '../../report/disk.js';
import { copyCheckImages } from '../../report/images.js';
import { createRunFolder } from '../../report/index.js';
import { newManifest, writeManifest } from '../../report/manifest.js';
import { loadRun, RESULTS_FILE, type StoredRun, TASK_FOLDERS } from '../../report/stored-run.js';
import type { RunOutcome } from '../run.js';
import { pathsOf, type RunPlan, readPlan } from './run-inputs.js';
import { RunTotals } from './totals.js';

type ShardRun = StoredRun & Required<Omit<RunPlan, 'version'>>;

/** The merged run has no plan, so `--resume` ignores it and resumes the shards. */
export async function mergeRuns(dirs: string[], { out, junit }: Settings): Promise<RunOutcome> {
  const parts: ShardRun[] = [];
  for (const dir of dirs) parts.push(await loadShard(dir));
  validateShards(parts.sort((a, b) => a.shard.index - b.shard.index));

  const { id, dir } = await createRunFolder(out);
  const totals = new RunTotals();
  function* results() {
    for (const part of parts) {
      for (const result of part.read(part.entries)) {
        totals.add(result);
        copyCheckImages(result, part.dir, dir);
        yield result;
      }
    }
  }
  replaceFile(join(dir, RESULTS_FILE), jsonLines(results()));
  for (const part of parts) {
    const names = readdirSync(part.dir).filter((name) => TASK_FOLDERS.includes(name));
    for (const name of names)
      withWriteErrors(dir, () => cpSync(join(part.dir, name), join(dir, name), { recursive: true }));
  }

  const overviews = parts.map(({ overview }) => overview);
  const missing = overviews.reduce((sum, each) => sum + each.missing, 0);
  const tasks = parts.reduce((sum, { entries }) => sum + entries.length, missing);
  const [startedAt = ''] = overviews.map((each) => each.startedAt).sort();
  const warnings = parts.flatMap(({ shard, overview: { unfinished, warnings } }) =>
    [unfinished ?? [], warnings].flat().map((text) => `Shard ${shard.index}/${shard.total}: ${text}`),
  );
  const summary = totals.summary(
    Math.max(...overviews.map(({ ms }) => ms)),
    overviews.some((each) => each.unfinished),
  );
  writeManifest(dir, { ...newManifest({ id, startedAt, tasks }), warnings, summary });
  await buildReports(dir, { junit, shards: parts.map((part) => part.dir) });
  return { id, dir, summary };
}

async function loadShard(dir: string): Promise<ShardRun> {
  const run = await loadRun(resolve(dir));
  const plan = readPlan(dir);
  if (!plan?.shard)
    throw new UsageError(`${dir} was not run with --shard, so it is not part of a larger run.`);
  return { ...run, ...plan, shard: plan.shard };
}

/** A task that is in no shard, or in two, would make a wrong report that looks complete. */
function validateShards(parts: ShardRun[]): void {
  const [first] = parts;
  if (!first) throw new UsageError('There is no shard to merge.');
  const { total } = first.shard;
  for (const [index, part] of parts.entries()) {
    const before = parts[index - 1];
    const refuse = (why: string) => new UsageError(`${(before ?? first).dir} and ${part.dir} ${why}`);
    if (!before) continue;
    if (part.shard.total !== total)
      throw refuse(`are parts of ${total} and of ${part.shard.total}, so not of one run.`);
    if (before.shard.index === part.shard.index)
      throw refuse(`are both shard ${part.shard.index}/${total}. Name one of them.`);
    if (before.dealtBy !== part.dealtBy)
      throw refuse('were started by versions of taskrun that split rows differently.');
    if (!isDeepStrictEqual(pathsOf(before), pathsOf(part))) throw refuse('ran different specs.');
    for (const path of pathsOf(part)) {
      const [a, b] = [before.specs[path], part.specs[path]];
      if (a?.digest !== b?.digest)
        throw refuse(`ran different versions of ${path}, or gave it different vars or config.`);
      if (a?.repeatEach !== b?.repeatEach) throw refuse('were not run with the same --repeat-each.');
      if (a?.rows !== b?.rows)
        throw refuse(`had different rows for ${path}. Resume each shard with the same file.`);
    }
  }
  const absent = parts.findIndex(({ shard }, index) => shard.index !== index + 1);
  if (parts.length < total)
    throw new UsageError(
      `Shard ${(absent < 0 ? parts.length : absent) + 1}/${total} is missing. Name the folder of every shard.`,
    );
}

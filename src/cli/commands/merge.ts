import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Argument } from 'commander';
import { type CommandDefinition, exitCodeOfStored } from '../command.js';
import { CONFIG_OPTIONS, JUNIT_OPTION, OUT_OPTION } from '../options.js';
import type { OutFlags } from '../stored-runs.js';

export const mergeCommand: CommandDefinition<OutFlags & { junit?: string }> = {
  name: 'merge',
  description: 'join the shards of a run into one report',
  argument: new Argument('<folders...>', "each shard's run folder, or the reports folder that holds it"),
  options: [OUT_OPTION, JUNIT_OPTION, ...CONFIG_OPTIONS],
  async action(folders, flags) {
    const { loadSettings } = await import('../../spec/index.js');
    const { mergeRuns } = await import('../../run/folder/merge.js');
    const { describeCounts } = await import('../../report/wording.js');
    const { withNoStaleReports } = await import('../../run/stale-reports.js');
    // One of them may be the `latest` link, which is about to be removed.
    const real = folders.map((folder) => (existsSync(folder) ? realpathSync(folder) : folder));
    const { dir, summary } = await withNoStaleReports(flags, async () => {
      const dirs = await Promise.all(real.map(shardsIn));
      return mergeRuns(dirs.flat(), await loadSettings(flags));
    });
    const outcome = `${summary.interrupted ? 'Unfinished: ' : ''}${describeCounts(summary.counts)}`;
    const { flakyLines } = await import('../../report/flaky.js');
    console.log(
      [outcome, ...(await flakyLines(dir, summary)), `Report: ${join(dir, 'index.html')}`].join('\n'),
    );
    return exitCodeOfStored(summary);
  },
};

/** In a reports folder, the newest run of each shard of the newest sharded run. */
async function shardsIn(folder: string): Promise<string[]> {
  if (!existsSync(join(folder, 'runs'))) return [folder];
  const { listRuns } = await import('../../report/index.js');
  const { readPlan } = await import('../../run/folder/run-inputs.js');
  const runs = await listRuns(folder);
  const newest = new Map<number, string>();
  let total: number | undefined;
  for (const { dir } of runs.toReversed()) {
    const shard = readPlan(dir)?.shard;
    total ??= shard?.total;
    if (shard && shard.total === total && !newest.has(shard.index)) newest.set(shard.index, dir);
    if (newest.size === total) break;
  }
  return newest.size > 0 ? [...newest.values()] : [runs.at(-1)?.dir ?? folder];
}

import { existsSync, lstatSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { CONFIG_OPTIONS, OUT_OPTION, wholeNumberFrom } from '../options.js';
import { type OutFlags, storedRuns } from '../stored-runs.js';

export const cleanCommand: CommandDefinition<OutFlags & { keep: number }> = {
  name: 'clean',
  description: 'delete old runs',
  options: [
    new Option('--keep <n>', 'how many of the newest to keep').argParser(wholeNumberFrom(0)).default(10),
    OUT_OPTION,
    ...CONFIG_OPTIONS,
  ],
  async action(_, { keep, ...flags }) {
    const { out, runs } = await storedRuns(flags);
    const old = runs.filter((run, index) => index < runs.length - keep && !run.running);
    for (const { dir } of old) rmSync(dir, { recursive: true });

    const latest = join(out, 'latest');
    const leadsNowhere = lstatSync(latest, { throwIfNoEntry: false }) && !existsSync(latest);
    if (leadsNowhere) unlinkSync(latest);
    console.log(`Runs in ${out}: ${old.length} deleted, ${runs.length - old.length} kept.`);
    return EXIT.ok;
  },
};

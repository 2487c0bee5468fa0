import { existsSync, lstatSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { CONFIG_OPTIONS, OUT_OPTION, wholeNumberFrom } from '../options.js';
import { type OutFlags, storedRuns } from '../stored-runs.js';

export const cleanCommand: CommandDefinition<OutFlags & { keep: number; unfinished?: boolean }> = {
  name: 'clean',
  description: 'delete old runs',
  options: [
    new Option('--keep <n>', 'how many of the newest to keep').argParser(wholeNumberFrom(0)).default(10),
    new Option('--unfinished', 'also delete old runs that could still be resumed'),
    OUT_OPTION,
    ...CONFIG_OPTIONS,
  ],
  async action(_, { keep, unfinished, ...flags }) {
    const { out, runs } = await storedRuns(flags);
    const { neededToResume } = await import('../../run/folder/needed.js');
    const needed = unfinished ? [] : await neededToResume(runs);
    const aged = runs.filter((run, index) => index < runs.length - keep && !run.running);
    const spared = aged.filter((run) => needed.includes(run));
    const old = aged.filter((run) => !needed.includes(run));
    for (const { dir } of old) rmSync(dir, { recursive: true });

    const latest = join(out, 'latest');
    const leadsNowhere = lstatSync(latest, { throwIfNoEntry: false }) && !existsSync(latest);
    if (leadsNowhere) unlinkSync(latest);
    console.log(`Runs in ${out}: ${old.length} deleted, ${runs.length - old.length} kept.`);
    if (spared.length > 0)
      console.log(
        `Kept for --resume, as the record of unfinished work: ${spared.map(({ id }) => id).join(', ')}. Add --unfinished to delete them too.`,
      );
    return EXIT.ok;
  },
};

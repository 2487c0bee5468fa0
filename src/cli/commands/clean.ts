import { existsSync, lstatSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Option } from 'commander';
import { type CommandDefinition, EXIT } from '../command.js';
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
    const { neededToResume } = await import('../../run/folder/needed-to-resume.js');
    const needed = unfinished ? [] : await neededToResume(runs);
    const candidates = runs.filter((run, index) => index < runs.length - keep && !run.running);
    const resumable = candidates.filter((run) => needed.includes(run));
    const old = candidates.filter((run) => !needed.includes(run));
    for (const { dir } of old) rmSync(dir, { recursive: true });

    const latest = join(out, 'latest');
    const isBrokenLink = lstatSync(latest, { throwIfNoEntry: false }) && !existsSync(latest);
    if (isBrokenLink) unlinkSync(latest);
    console.log(`Runs in ${out}: ${old.length} deleted, ${runs.length - old.length} kept.`);
    if (resumable.length > 0)
      console.log(
        `Kept for --resume, because they record unfinished work: ${resumable.map(({ id }) => id).join(', ')}. Add --unfinished to delete them too.`,
      );
    return EXIT.ok;
  },
};

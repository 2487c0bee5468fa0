import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Argument, Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import { type CommandDefinition, EXIT } from '../command.js';
import { CONFIG_OPTIONS, OUT_OPTION } from '../options.js';
import { type OutFlags, storedRuns } from '../stored-runs.js';

export const reportCommand: CommandDefinition<OutFlags & { rebuild?: boolean; open: boolean }> = {
  name: 'report',
  description: "print where a run's report is, and open it",
  argument: new Argument('[run]', "a run's id or folder (default: the newest)"),
  options: [
    new Option('--rebuild', 'write the reports again from results.jsonl'),
    new Option('--no-open', 'only print the path, as outside a terminal'),
    OUT_OPTION,
    ...CONFIG_OPTIONS,
  ],
  async action([wanted], { rebuild, open, ...flags }) {
    const dir = wanted && existsSync(wanted) ? resolve(wanted) : await findRun(wanted, flags);
    const page = join(dir, 'index.html');
    // A run that was killed has results but no page.
    if (rebuild || !existsSync(page)) await (await import('../../report/index.js')).rebuildReports(dir);
    console.log(page);
    if (open && process.stdout.isTTY && !process.env.CI) await (await import('open')).default(page);
    return EXIT.ok;
  },
};

async function findRun(id: string | undefined, flags: OutFlags): Promise<string> {
  const { out, runs } = await storedRuns(flags);
  const newest = runs.at(-1);
  if (!newest)
    throw new UsageError(`There are no runs in ${out}. Run a spec first, or name the folder with --out.`);
  const run = id === undefined || id === 'latest' ? newest : runs.find((each) => each.id === id);
  if (!run) throw new UsageError(`There is no run ${id} in ${out}. The newest is ${newest.id}.`);
  return run.dir;
}

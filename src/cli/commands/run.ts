import { Option } from 'commander';
import { run } from '../../index.js';
import { type CommandDefinition, exitCodeOf } from '../command.js';
import { FILES_ARGUMENT, projectOptions, RUN_OPTIONS, SPEC_OPTIONS, type SpecFlags } from '../options.js';
import { terminalControls } from '../terminal.js';

export const runCommand: CommandDefinition<SpecFlags & { dryRun?: boolean }> = {
  name: 'run',
  description: 'run specs and write reports; the word "run" may be left out',
  argument: FILES_ARGUMENT,
  options: [
    ...SPEC_OPTIONS,
    ...RUN_OPTIONS,
    new Option('--dry-run', 'list the tasks that would run, and start nothing'),
  ],
  async action(files, { dryRun, ...flags }) {
    if (dryRun) return (await import('../dry-run.js')).printDryRun(projectOptions(files, flags));
    const { summary } = await run({ ...projectOptions(files, flags), ...(await terminalControls()) });
    return exitCodeOf(summary);
  },
};

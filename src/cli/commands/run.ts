import { run } from '../../index.js';
import { type CommandDefinition, exitCodeOf } from '../command.js';
import { FILES_ARGUMENT, projectOptions, RUN_OPTIONS, SPEC_OPTIONS, type SpecFlags } from '../options.js';
import { terminalControls } from '../terminal.js';

export const runCommand: CommandDefinition<SpecFlags> = {
  name: 'run',
  description: 'run specs and write reports; the word "run" may be left out',
  argument: FILES_ARGUMENT,
  options: [...SPEC_OPTIONS, ...RUN_OPTIONS],
  async action(files, flags) {
    const { summary } = await run({ ...projectOptions(files, flags), ...(await terminalControls()) });
    return exitCodeOf(summary);
  },
};

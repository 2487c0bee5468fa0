import { existsSync } from 'node:fs';
import { Argument, Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import { type CommandDefinition, EXIT, exitCodeOf } from '../command.js';
import { CONFIG_OPTIONS, projectOptions, RUN_OPTIONS, type SpecFlags, VAR_OPTION } from '../options.js';
import { terminalControls } from '../terminal.js';

const SHARED = ['out', 'headed', 'browser', 'junit', 'screenshots', 'cdp', 'trace'];

export const doCommand: CommandDefinition<SpecFlags & { url?: string; save?: string }> = {
  name: 'do',
  description: 'have the model do one goal, with no spec file',
  argument: new Argument('<sentence>', 'the goal, in quotes'),
  options: [
    new Option('--url <url>', 'the first page'),
    new Option('--save <file>', 'write the spec that it worked out'),
    VAR_OPTION,
    ...CONFIG_OPTIONS,
    ...RUN_OPTIONS.filter((option) => SHARED.includes(option.name())),
  ],
  async action([goal = ''], { url, save, ...flags }) {
    if (save && existsSync(save)) {
      const message = `${save} exists already. Choose another name for --save.`;
      await (await import('../../run/stale-reports.js')).clearStaleReports(flags, message);
      throw new UsageError(message);
    }
    const [{ TempSpec }, { run }] = await Promise.all([import('../temp-spec.js'), import('../../index.js')]);
    const tempSpec = new TempSpec({ goal, url, vars: flags.var });
    try {
      const { summary } = await run({
        ...projectOptions([tempSpec.file], flags),
        ...(await terminalControls()),
      });
      const code = exitCodeOf(summary);
      if (save)
        console.log(
          code === EXIT.ok ? tempSpec.saveAs(save) : `${save} was not written, since the task did not pass.`,
        );
      return code;
    } finally {
      tempSpec.remove();
    }
  },
};

import { Argument, Option } from 'commander';
import { type CommandDefinition, EXIT } from '../command.js';
import { projectOptions, RUN_OPTIONS, SPEC_OPTIONS, type SpecFlags, wholeNumberFrom } from '../options.js';
import { interruptSignal } from '../terminal.js';

interface DebugFlags extends SpecFlags {
  row?: number;
  until?: number;
  headed?: boolean;
  headless?: boolean;
  cdp?: string;
}

const AS_IN_A_RUN = /^(var|rows|sheet|encoding|config|profile|out|headed|browser|cdp|verify|frozen)$/;

/** None is 0: a page that a person has mended along the way proves nothing about the spec. */
const EXIT_CODES = { failed: EXIT.failed, unproven: EXIT.error, interrupted: EXIT.interrupted };

export const debugCommand: CommandDefinition<DebugFlags> = {
  name: 'debug',
  description: 'run one spec with its page kept open, and carry on when the file is saved',
  argument: new Argument('<file>', 'a spec file'),
  options: [
    new Option('--until <line>', 'stop before the step on this line').argParser(wholeNumberFrom(1)),
    new Option('--row <n>', 'which row to run (default: the first)').argParser(wholeNumberFrom(1)),
    new Option('--headless', 'show no browser, even where there is a display').conflicts('headed'),
    ...[...SPEC_OPTIONS, ...RUN_OPTIONS].filter((option) => AS_IN_A_RUN.test(option.name())),
  ],
  async action(files, { row, until, headless, ...flags }) {
    const { debug } = await import('../../debug/debug.js');
    const headed = flags.headed ?? (!headless && !flags.cdp && hasDisplay());
    const signal = interruptSignal('Ending the session.');
    return EXIT_CODES[await debug({ ...projectOptions(files, flags), headed }, { row, until, signal })];
  },
};

function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION, CI } = process.env;
  if (['darwin', 'win32'].includes(process.platform)) return !SSH_CONNECTION && !CI;
  return Boolean(DISPLAY || WAYLAND_DISPLAY);
}

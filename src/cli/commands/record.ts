import { Argument, Option } from 'commander';
import { type CommandDefinition, EXIT } from '../command.js';
import { CONFIG_OPTIONS, type ConfigFlags } from '../options.js';
import { interruptSignal } from '../terminal.js';

interface SaveFlags {
  save: string;
  force?: boolean;
}

const SAVE_OPTIONS = [
  new Option('--save <file>', 'the spec to write').makeOptionMandatory(),
  new Option('--force', 'overwrite that file if it exists'),
];

async function speaker(): Promise<(message: string) => void> {
  const { loggable } = await import('../../report/printable.js');
  return (message) => console.log(loggable(message));
}

function howToRun(path: string, secrets: string[]): string {
  const setting =
    secrets.length > 0 ? `Set ${secrets.join(', ')} in the environment or in .env, then run` : 'Run';
  return `Wrote ${path}. ${setting} it with: taskrun ${path}`;
}

export const recordCommand: CommandDefinition<SaveFlags & ConfigFlags & { cdp?: string }> = {
  name: 'record',
  description: 'write a spec by doing the job once in a browser',
  argument: new Argument('<url>', 'the first page'),
  options: [
    ...SAVE_OPTIONS,
    new Option('--cdp <url>', 'use a new tab of a Chrome that is already running'),
    ...CONFIG_OPTIONS,
  ],
  async action([url = ''], flags) {
    const signal = interruptSignal('Finishing the spec.');
    const [{ record }, say] = await Promise.all([import('../../record/record.js'), speaker()]);
    const { path, text, secrets } = await record({ ...flags, url, signal, say });
    say(`\n${text}\n${howToRun(path, secrets)}`);
    return EXIT.ok;
  },
};

export const importCommand: CommandDefinition<SaveFlags> = {
  name: 'import',
  description: 'turn a Chrome DevTools recording into a spec',
  argument: new Argument('<file>', 'the recording, exported as JSON'),
  options: SAVE_OPTIONS,
  async action([file = ''], { save, force }) {
    const [{ importFlow }, say] = await Promise.all([
      import('../../record/import/import-flow.js'),
      speaker(),
    ]);
    const { secrets, remarks } = importFlow(file, save, { force, say });
    for (const remark of remarks) say(remark);
    say(howToRun(save, secrets));
    return EXIT.ok;
  },
};

import { Option } from 'commander';
import type { SettingsOptions } from '../../spec/index.js';
import { type CommandDefinition, EXIT } from '../command.js';
import { CONFIG_OPTIONS, HEADED_OPTION, WORKERS_OPTION } from '../options.js';
import { interruptSignal } from '../terminal.js';

export const workerCommand: CommandDefinition<SettingsOptions & { queue: string }> = {
  name: 'worker',
  description: 'do the tasks of the runs on a queue, until stopped',
  options: [
    new Option('--queue <url>', 'the Redis that the runs use').makeOptionMandatory(),
    WORKERS_OPTION,
    HEADED_OPTION,
    ...CONFIG_OPTIONS,
  ],
  async action(_, { queue, ...flags }) {
    (await import('../../run/optional-packages.js')).checkPackagesFor('The queue');
    const signal = interruptSignal('Finishing the running tasks.');
    const { loadSettings } = await import('../../spec/index.js');
    const { runWorker } = await import('../../run/queue/worker.js');
    const { loggable } = await import('../../report/printable.js');
    const { STATUS_MARKS, taskTitle } = await import('../../report/wording.js');
    const settings = await loadSettings(flags);
    await runWorker(queue, settings, {
      signal,
      onReady: (host) => console.log(`Waiting for tasks on ${host}, ${settings.workers} at once.`),
      onResult: (result) =>
        console.log(
          loggable(`${STATUS_MARKS[result.status]} ${taskTitle(result)}  ${result.error?.code ?? ''}`.trim()),
        ),
    });
    return EXIT.ok;
  },
};

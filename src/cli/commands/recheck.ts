import { counted, formatCount } from '../../core/text.js';
import type { Tally } from '../../recheck/recheck.js';
import { type CommandDefinition, exitCodeOfStored } from '../command.js';
import {
  FILES_ARGUMENT,
  JUNIT_OPTION,
  OUT_OPTION,
  projectOptions,
  SPEC_OPTIONS,
  type SpecFlags,
  shardOption,
} from '../options.js';

export const recheckCommand: CommandDefinition<SpecFlags> = {
  name: 'recheck',
  description: "judge the newest run's stored data by the specs' present checks, with no browser",
  argument: FILES_ARGUMENT,
  options: [...SPEC_OPTIONS, OUT_OPTION, JUNIT_OPTION, shardOption('the shard whose run is judged')],
  async action(files, flags) {
    const { loadProject } = await import('../../spec/index.js');
    const { recheck } = await import('../../recheck/recheck.js');
    const { consoleReporter } = await import('../../report/index.js');
    const { withNoStaleReports } = await import('../../run/stale-reports.js');
    const options = projectOptions(files, flags);
    const { summary, tally } = await withNoStaleReports(options, async () => {
      const { specs, settings } = await loadProject({ ...options, purpose: 'inspect' });
      return recheck(specs, settings, (dir) =>
        consoleReporter({ dir, stream: process.stdout, env: process.env }),
      );
    });
    console.log(describe(tally));
    return exitCodeOfStored(summary);
  },
};

function describe({ runs, judged, gained, lost, unjudged, untouched }: Tally): string {
  const counts = {
    'Pass now': gained,
    'Fail now': lost,
    'Cannot be judged': unjudged,
    'Left as they were': untouched,
  };
  const parts = Object.entries(counts).flatMap(([label, count]) =>
    count > 0 ? `${label}: ${formatCount(count)}.` : [],
  );
  return [`Rechecked ${counted(judged, 'task')} of run ${runs.join(', ')}.`, ...parts].join(' ');
}

import { match } from 'node:assert';
import { oneTo, timeRatio } from '../numbers.js';
import { TASKRUN } from '../paths.js';
import { taskrun, writtenOrders } from '../runners/taskrun.js';

export const startup = {
  title: 'Start-up',
  base: 'node',
  hears: [],
  runners: [
    { id: 'node', label: '`node -e 0`', args: ['-e', '0'] },
    {
      id: 'taskrun-help',
      label: '`taskrun --help`',
      args: [TASKRUN, '--help'],
      inspect: (_, output) => match(output, /Usage: taskrun/),
    },
    {
      id: 'taskrun-validate',
      label: '`taskrun validate`, 100 specs',
      files: taskrun(writtenOrders(oneTo(100))).files,
      args: [TASKRUN, 'validate', '.'],
      inspect: (_, output) => match(output, /\b100 specs/),
    },
  ].map((runner) => ({ ...runner, warmsUp: true, rounds: 15 })),
  targets: (runs) => [
    {
      work: '`validate` on 100 specs: times `node -e 0`',
      value: timeRatio(runs['taskrun-validate'], runs.node),
      most: 8,
    },
    { work: '`--help`: times `node -e 0`', value: timeRatio(runs['taskrun-help'], runs.node), most: 3 },
  ],
};

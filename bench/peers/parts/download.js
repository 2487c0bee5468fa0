import { deepStrictEqual, ok } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { oneTo, timeRatio } from '../numbers.js';
import { here } from '../paths.js';
import { taskrun } from '../runners/taskrun.js';
import { resultIn } from '../runners/taskrun-result.js';
import { csvOf, shipmentOf } from '../site/lists.js';

/** As many rows as make 19 MB. */
const COUNT = 250_000;

const specsOf = (site) => ({
  shipments: {
    url: `${site}/export/${COUNT}`,
    steps: [{ download: 'Export', save: 'file' }],
    accept: { field: 'file.rows', count: COUNT, required: ['Order', 'Total'] },
  },
});

function requireShipments(cwd) {
  const { text, rows } = resultIn(cwd).data.file;
  ok(text === csvOf(COUNT), 'The text is not that of the file.');
  ok(
    JSON.stringify(rows) === JSON.stringify(oneTo(COUNT).map(shipmentOf)),
    'The rows are not those of the file.',
  );
}

const withPeakMemory = (runner) => ({
  ...runner,
  args: ['--require', here('scripts/peak-memory.cjs'), ...runner.args],
  inspect(cwd, output) {
    runner.inspect(cwd, output);
    return { megabytes: Number(readFileSync(join(cwd, 'peak-memory'), 'utf8')) / 1e6 };
  },
  rounds: 3,
});

const peakOf = (runs) => Math.max(...runs.map(({ megabytes }) => megabytes));

export const download = {
  title: 'A 19 MB CSV download',
  base: 'parse',
  hears: [],
  files: () => ({ 'shipments.csv': csvOf(COUNT) }),
  runners: [
    {
      id: 'parse',
      label: 'csv-parse alone, from disk',
      args: [here('scripts/parse-csv.js'), 'shipments.csv'],
      inspect: (_, output) => deepStrictEqual(JSON.parse(output), { count: COUNT, last: shipmentOf(COUNT) }),
    },
    { id: 'taskrun', label: 'taskrun', ...taskrun(specsOf), inspect: requireShipments },
  ].map(withPeakMemory),
  columns: { 'peak memory, MB': (runs) => peakOf(runs).toFixed(0) },
  targets: (runs) => [
    { work: 'A 19 MB CSV download: times parsing it', value: timeRatio(runs.taskrun, runs.parse), most: 3 },
    { work: 'A 19 MB CSV download: peak memory, MB', value: runs.taskrun && peakOf(runs.taskrun), most: 600 },
  ],
};

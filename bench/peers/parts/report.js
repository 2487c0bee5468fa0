import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { oneTo } from '../numbers.js';
import { taskrun } from '../runners/taskrun.js';

const STEPS = 200;

const specsOf = (site) => ({
  sheets: {
    url: `${site}/sheet/1`,
    steps: oneTo(STEPS).map(() => ({ click: 'Next' })),
    accept: { see: `Sheet ${STEPS + 1}` },
  },
});

function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((each) => each.isFile())
    .map((each) => readFileSync(join(each.parentPath, each.name)));
}

function inspect(cwd) {
  const folder = join(cwd, 'reports/latest');
  const hashes = filesIn(join(folder, 'shots')).map((shot) =>
    createHash('sha256').update(shot).digest('hex'),
  );
  const shots = new Set(hashes).size;
  if (shots < STEPS) throw new Error(`${STEPS} steps left only ${shots} different screenshots.`);
  return { shots, megabytes: filesIn(folder).reduce((sum, { length }) => sum + length, 0) / 1e6 };
}

export const report = {
  title: "A 200-step task's report",
  hears: oneTo(STEPS + 1).map((number) => `GET /sheet/${number}`),
  runners: [{ id: 'taskrun', label: 'taskrun', ...taskrun(specsOf), inspect, rounds: 1 }],
  columns: {
    'different screenshots': ([{ shots }]) => shots,
    MB: ([{ megabytes }]) => megabytes.toFixed(1),
  },
  targets: (runs) => [{ work: "A 200-step task's report: MB", value: runs.taskrun?.[0].megabytes, most: 15 }],
};

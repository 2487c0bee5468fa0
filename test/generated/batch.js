import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tasksOf } from './pairs.js';
import { specOf, UPLOAD } from './specs.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const OUTSIDE_SETTINGS = /^(OPENAI_|TASKRUN_(?!BROWSER_PATH)|GITHUB_|CI$|FORCE_COLOR$)/;

/** Runs the pairs through one call of the built command. Gives each task with its `result` and the site's record. */
export async function runBatch(pairs, { site, dir, workers, signal }) {
  const records = pairs.flatMap(tasksOf).map(site.add);
  const fileOf = ({ task }) => `${task.id}.yaml`;
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, UPLOAD), 'One train ticket\n');
  for (const record of records) writeFileSync(join(dir, fileOf(record)), specOf(record.task, site.origins));

  const child = spawn(process.execPath, [MAIN, ...records.map(fileOf), '--workers', String(workers)], {
    cwd: dir,
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTSIDE_SETTINGS.test(name))),
    stdio: ['ignore', 'pipe', 'pipe'],
    signal,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (chunk) => {
      output += chunk;
    });
  }
  const [code] = await once(child, 'close');

  const results = resultsIn(join(dir, 'reports', 'runs'));
  return records.map((record) => {
    const result = results.find(({ spec }) => spec === fileOf(record));
    // A task that did not run would otherwise count as a lost write that was caught.
    if (!result || result.status === 'skipped') {
      throw new Error(
        `${fileOf(record)} did not run. The command exited with ${code}:\n${output.slice(-4000)}`,
      );
    }
    return { ...record, result };
  });
}

function resultsIn(runs) {
  if (!existsSync(runs)) return [];
  const lines = readFileSync(join(runs, readdirSync(runs)[0], 'results.jsonl'), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

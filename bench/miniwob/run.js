// Runs MiniWoB++ tasks as goal-only specs, with the model that the environment names, and scores them by their own reward.
// Usage: node bench/miniwob/run.js [SEEDS [TASKS]], each a list with commas.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright';
import { stringify } from 'yaml';
import { findBrowser } from '../../dist/browser/launch/executable.js';
import { serveTasks } from './site.js';

const TASKS = [
  'click-button,click-button-sequence,click-checkboxes,click-collapsible,click-dialog,click-dialog-2,click-link',
  'click-option,click-tab,click-tab-2-easy,click-test,click-test-2,click-widget,enter-date,enter-password',
  'enter-text,enter-text-2,enter-text-dynamic,enter-time,login-user',
].join(',');

const [seeds, tasks] = [process.argv[2] ?? '4,5,6', process.argv[3] ?? TASKS].map((list) => list.split(','));
const site = await serveTasks();
const folder = mkdtempSync(join(tmpdir(), 'taskrun-miniwob-'));
const limits = { task: '30m', modelCalls: 6 };
writeFileSync(
  join(folder, 'taskrun.config.yaml'),
  stringify({ model: { timeout: '10m', maxTokens: 400 }, limits }),
);

const episodes = seeds.flatMap((seed) =>
  tasks.map((task) => ({ task, name: `${seed}-${task}`, path: `/miniwob/${task}.html?seed=${seed}` })),
);
const browser = await chromium.launch({
  executablePath: await findBrowser(process.env.TASKRUN_BROWSER_PATH),
});
const page = await browser.newPage();
for (const { name, path } of episodes) {
  await page.goto(site.url + path);
  const goal = await page.evaluate('core.getUtterance()');
  writeFileSync(
    join(folder, `${name}.yaml`),
    stringify({ name, url: site.url + path, goal: goal.utterance ?? goal }),
  );
}
await browser.close();

console.error(`Running in ${folder}`);
const command = [fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url)), '.', '--workers', '1'];
const child = spawn(process.execPath, command, { cwd: folder, stdio: ['ignore', 2, 2] });
// After Ctrl-C, the episodes that have ended are still scored.
process.on('SIGINT', () => child.kill('SIGINT'));
await once(child, 'close');
site.close();

const lines = readFileSync(join(folder, 'reports/latest/results.jsonl'), 'utf8').trim().split('\n');
const scored = lines
  .map((line) => JSON.parse(line))
  .filter(({ status, error }) => status !== 'skipped' && error?.code !== 'INTERRUPTED')
  .map(({ name, status, model }) => {
    const { task, path } = episodes.find((episode) => episode.name === name);
    return { task, isSolved: site.rewards.get(path) === 1, passed: status === 'passed', calls: model.calls };
  });
const count = (rows, test) => rows.filter(test).length;
const summarise = (rows) => ({
  episodes: rows.length,
  solved: count(rows, ({ isSolved }) => isSolved),
  'passed, solved': count(rows, ({ isSolved, passed }) => passed && isSolved),
  'passed, not solved': count(rows, ({ isSolved, passed }) => passed && !isSolved),
  'calls each': Number((rows.reduce((sum, { calls }) => sum + calls, 0) / rows.length).toFixed(1)),
});
const byTask = tasks.map((task) => [task, summarise(scored.filter((row) => row.task === task))]);
console.table(Object.fromEntries([...byTask, ['all', summarise(scored)]]));

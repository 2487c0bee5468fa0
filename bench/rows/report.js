// How long a large report takes to build, open and search. Its results are made up: copies of one real task's.
// It is built twice: alone, and after ten earlier runs of the same rows.
// Usage: node bench/rows/report.js [RESULTS]
import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright';
import { findBrowser } from '../../dist/browser/launch/executable.js';
import { rebuildReports } from '../../dist/report/index.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const count = Number(process.argv[2] ?? 100_000);
const cwd = mkdtempSync(join(tmpdir(), 'taskrun-report-'));
writeFileSync(join(cwd, 'page.html'), '<input aria-label="Question"><button>Ask</button><p>An answer</p>');
const steps = '[{ fill: Question, with: "${row.question}" }, { click: Ask }]';
const checks = 'extract: { answer: { css: p } }\naccept: { see: An answer }';
writeFileSync(
  join(cwd, 'task.yaml'),
  `url: page.html\nrows: [{ question: Why }]\nsteps: ${steps}\n${checks}`,
);
execFileSync(process.execPath, [MAIN, 'task.yaml', '--screenshots', 'off'], { cwd });

const dir = join(cwd, 'reports/latest');
const results = join(dir, 'results.jsonl');
const real = JSON.parse(readFileSync(results, 'utf8'));
for (let n = 1; n < count; n++) {
  const id = Math.random().toString(16).slice(2);
  const row = { question: `What is known about case ${id}, number ${n}?` };
  appendFileSync(results, `${JSON.stringify({ ...real, id, row, data: { answer: `All about ${n}` } })}\n`);
}

async function seconds(work) {
  const began = performance.now();
  await work();
  return Number(((performance.now() - began) / 1000).toFixed(2));
}

const report = join(dir, 'index.html');
console.log(
  `Built in ${await seconds(() => rebuildReports(dir))} s: ${Math.round(statSync(report).size / 1e6)} MB.`,
);
const outcomes = readFileSync(join(dir, 'outcomes.jsonl'), 'utf8');
for (let run = 0; run < 10; run++) {
  const earlier = join(cwd, `reports/runs/20200101-000000-00${run}`);
  mkdirSync(earlier);
  linkSync(results, join(earlier, 'results.jsonl'));
  writeFileSync(join(earlier, 'outcomes.jsonl'), outcomes.replace(/"time":\d{4}/g, `"time":100${run}`));
}
console.log(`Built with ten earlier runs in ${await seconds(() => rebuildReports(dir))} s.`);
const browser = await chromium.launch({
  executablePath: await findBrowser(process.env.TASKRUN_BROWSER_PATH),
});
const rounds = [];
for (let round = 0; round < 5; round++) {
  const page = await browser.newPage();
  const opening = await seconds(async () => {
    await page.goto(pathToFileURL(report).href, { waitUntil: 'commit' });
    await page.locator('main article').waitFor();
  });
  const searching = await seconds(async () => {
    await page.locator('input[type=search]').fill(`number ${count - 1}?`);
    await page.locator('main', { hasText: `All about ${count - 1}` }).waitFor();
  });
  const table = await seconds(async () => {
    await page.getByRole('link', { name: 'Data', exact: true }).click();
    await page.locator('.sheet tbody tr').first().waitFor();
  });
  rounds.push({
    's to the list and the first task': opening,
    's to find and show the last': searching,
    's to the data table': table,
  });
  await page.close();
}
console.table(rounds);
await browser.close();
rmSync(cwd, { recursive: true });

// Times each kind of step through each interface, beside a Playwright script with a screenshot a step.
// Usage: node bench/features/run.js [ROWS…], each a multiple of ten
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright';
import { stringify } from 'yaml';
import { findBrowser } from '../../dist/browser/launch/executable.js';
import { run } from '../../dist/index.js';
import { median } from '../peers/numbers.js';
import { here, TASKRUN } from '../peers/paths.js';
import { resultIn } from '../peers/runners/taskrun-result.js';
import { CLIENTS } from '../peers/scripts/clients.js';
import { markdown } from '../peers/tables.js';
import { featuresOf, RECEIPT } from './features.js';
import { startSite } from './site.js';

const ROUNDS = 3;

const executablePath = await findBrowser(process.env.TASKRUN_BROWSER_PATH);
const site = await startSite();
const cwd = mkdtempSync(join(tmpdir(), 'taskrun-features-'));
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd });

async function timeEach(items, work) {
  const times = [];
  for (const item of items) {
    const began = performance.now();
    times.push((await work(item)) === false ? undefined : performance.now() - began);
  }
  return times;
}

function timesIn({ status, error, steps }) {
  if (status !== 'passed') throw new Error(error.message);
  return steps.map(({ ms }) => ms);
}

async function byService(way, features) {
  const { open, step, stop } = await CLIENTS[way](cwd);
  try {
    await open(`${site}/ledger/10`);
    return await timeEach(features, ([each]) => step(each));
  } finally {
    await stop();
  }
}

const WAYS = {
  async Playwright(features) {
    const browser = await chromium.launch({ executablePath });
    const page = await browser.newPage();
    const withShot = ([, lines]) => lines?.(page).then(() => page.screenshot()) ?? false;
    return timeEach(features, withShot).finally(() => browser.close());
  },
  command: () => node(TASKRUN, 'ledger.yaml').then(() => timesIn(resultIn(cwd))),
  library: () => run({ cwd, files: ['ledger.yaml'] }).then(() => timesIn(resultIn(cwd))),
  async 'Playwright Test'() {
    await node(here('../../node_modules/@playwright/test/cli.js'), 'test');
    return timesIn(JSON.parse(readFileSync(join(cwd, 'result.json'), 'utf8')));
  },
  HTTP: (features) => byService('http', features),
  MCP: (features) => byService('mcp', features),
};

const FILES = {
  [RECEIPT]: 'Paid',
  'playwright.config.mjs': `export default ${JSON.stringify({
    build: { external: ['**/dist/**'] },
    use: { launchOptions: { executablePath } },
  })};`,
  'ledger.spec.mjs': `import { writeFileSync } from 'node:fs';
import { test } from '@playwright/test';
import { runSpec } from '${here('../../dist/playwright/index.cjs')}';
test('ledger', async ({ page }) => writeFileSync('result.json', JSON.stringify(await runSpec(page, 'ledger.yaml'))));`,
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
symlinkSync(here('../../node_modules'), join(cwd, 'node_modules'), 'junction');

for (const count of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 2000]) {
  const named = featuresOf(site, count, cwd);
  const features = Object.values(named);
  writeFileSync(join(cwd, 'ledger.yaml'), stringify({ steps: features.map(([step]) => step) }));
  const rounds = Object.keys(WAYS).map(() => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [index, way] of Object.values(WAYS).entries()) rounds[index].push(await way(features));
  const rows = Object.keys(named).map((name, index) => [
    name,
    ...rounds.map((runs) => runs[0][index] && Math.round(median(runs.map((times) => times[index])))),
  ]);
  const shared = rows.filter(([, ms]) => ms !== undefined);
  const sums = rounds.map((_, way) => shared.reduce((sum, row) => sum + row[way + 1], 0));
  const ratios = ['times Playwright, in all', ...sums.map((sum) => (sum / sums[0]).toFixed(2))];
  console.log(`${markdown([[`${count} rows, ms`, ...Object.keys(WAYS)], ...rows, ratios])}\n`);
}
rmSync(cwd, { recursive: true });

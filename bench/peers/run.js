// taskrun beside its peers. Tables go to standard output, progress to standard error. See docs/benchmarks.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findBrowser } from '../../dist/browser/launch/executable.js';
import { readChoice } from './choice.js';
import { install } from './install.js';
import { describeMachine } from './machine.js';
import { runRounds } from './rounds.js';
import { startSite } from './site/server.js';
import { partTable, targetTable } from './tables.js';

const { parts, rounds, keep } = readChoice();
const browser = await findBrowser(process.env.TASKRUN_BROWSER_PATH);
const versions = install(parts.flatMap(({ runners }) => runners));
console.log(await describeMachine(browser, versions));

const site = await startSite();
const folder = mkdtempSync(join(tmpdir(), 'taskrun-bench-'));
const targets = [];
for (const { name, part, runners } of parts) {
  const app = await part.startSite?.();
  const place = { folder: join(folder, name), rounds, site: app ?? site, browser };
  const results = await runRounds(part, runners, place).finally(() => app?.stop());
  console.log(partTable(part, runners, results));
  targets.push(...part.targets(results.runs));
  if (Object.keys(results.errors).length > 0) process.exitCode = 1;
}
console.log(targetTable(targets));

if (keep || process.exitCode) console.error(`Each runner's last run is in ${folder}`);
else rmSync(folder, { recursive: true });

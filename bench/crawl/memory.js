// Memory through one crawl of small pages: its peak up to the first tenth of them, and over the whole run.
// Usage: node bench/crawl/memory.js [PAGES]. It fails if a peak grows by more than a fifth.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TASKRUN } from '../peers/paths.js';
import { treeOf } from './processes.js';

const pages = Number(process.argv[2] ?? 10_000);
let served = 0;

// A binary tree, with links back to the root and to a page elsewhere, so that most links are known ones.
const site = createServer(({ url }, response) => {
  const n = Number(/^\/page\/(\d+)$/.exec(url)?.[1]);
  if (!n) return response.writeHead(404).end();
  served++;
  const links = [1, 2 * n, 2 * n + 1, Math.ceil(n / 3)].filter((to) => to <= pages);
  response.setHeader('content-type', 'text/html');
  response.end(`<h1>Page ${n}</h1>${links.map((to) => `<a href="/page/${to}">${to}</a>`).join(' ')}`);
});
await once(site.listen(0, '127.0.0.1'), 'listening');

const cwd = mkdtempSync(join(tmpdir(), 'taskrun-crawl-'));
writeFileSync(
  join(cwd, 'task.yaml'),
  `url: http://127.0.0.1:${site.address().port}/page/1
follow: { max: ${pages} }
extract: { title: { css: h1 } }
accept: { field: title, contains: Page }
`,
);
const child = spawn(process.execPath, [TASKRUN, 'task.yaml', '--workers', '2'], {
  cwd,
  stdio: ['ignore', 'ignore', 2],
});
const tenths = [];
const sampling = setInterval(() => {
  const tree = treeOf(child.pid);
  const tenth = Math.max(0, Math.ceil((10 * served) / pages) - 1);
  if (!tenths[tenth] && tenth > 0) console.error(`${served} pages`, tenths.at(-1));
  const [own = 0, all = 0] = tenths[tenth] ?? [];
  const total = tree.reduce((sum, { mb }) => sum + mb, 0);
  tenths[tenth] = [Math.max(own, tree[0]?.mb ?? 0), Math.max(all, total)].map(Math.round);
}, 1000);
const [code] = await once(child, 'exit');
clearInterval(sampling);
site.close();

const passed = readFileSync(join(cwd, 'reports/latest/data/task.jsonl'), 'utf8').trim().split('\n').length;
if (code !== 0 || passed !== pages || served !== pages)
  throw new Error(`Exit code ${code}, ${served} pages served, ${passed} of ${pages} passed: see ${cwd}.`);
rmSync(cwd, { recursive: true });

const first = tenths.find(Boolean);
const whole = first.map((_, index) => Math.max(...tenths.flatMap((peaks) => peaks[index])));
const ratios = whole.map((peak, index) => Number((peak / first[index]).toFixed(2)));
const row = ([own, all]) => ({ 'peak MB, taskrun': own, 'peak MB, with browser': all });
console.table({ [`${pages / 10} pages`]: row(first), [`${pages} pages`]: row(whole), ratio: row(ratios) });
process.exitCode = ratios.some((ratio) => ratio > 1.2) ? 1 : 0;

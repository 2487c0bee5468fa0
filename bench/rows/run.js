// Time per row and peak memory at two sizes, through the built command in a real browser.
// Usage: node bench/rows/run.js [--acts] [SMALL LARGE]. Rows that act get a fresh context each, and take longer.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const { values, positionals } = parseArgs({ options: { acts: { type: 'boolean' } }, allowPositionals: true });
const [small = 1000, large = 10_000] = positionals.map(Number);
const PAGE = `<!doctype html><input aria-label="Item"><p></p>
<button onclick="document.querySelector('p').textContent = 'Got ' + document.querySelector('input').value">Go</button>`;

const ACTS = `steps:
  - { fill: Item, with: "\${row.item}" }
  - click: Go`;

const site = createServer(({ url }, response) => {
  const item = new URL(url, 'http://site').searchParams.get('item');
  response.setHeader('content-type', 'text/html').end(item ? `<p>Got ${item}</p>` : PAGE);
});
await once(site.listen(0, '127.0.0.1'), 'listening');
const SPEC = `url: http://127.0.0.1:${site.address().port}/${values.acts ? '' : '?item=${row.item}'}
rows: rows.csv
${values.acts ? ACTS : ''}
extract: { reply: { css: p } }
accept: { that: reply = 'Got ' & $row.item }
`;

/** Resident megabytes of a process, and of it with all that it started. Pages that they share count for each. */
function memoryOf(pid) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' });
  const all = table
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const own = (id) => (all.find(([each]) => each === id)?.[2] ?? 0) / 1024;
  const tree = (id) => all.reduce((sum, [child, parent]) => sum + (parent === id ? tree(child) : 0), own(id));
  return [own(pid), tree(pid)];
}

async function measure(rows) {
  const cwd = mkdtempSync(join(tmpdir(), 'taskrun-rows-'));
  writeFileSync(join(cwd, 'task.yaml'), SPEC);
  writeFileSync(
    join(cwd, 'rows.csv'),
    ['item', ...Array.from({ length: rows }, (_, n) => `item ${n}`)].join('\n'),
  );
  const began = performance.now();
  const child = spawn(process.execPath, [MAIN, 'task.yaml', '--workers', '2'], {
    cwd,
    stdio: ['ignore', 'ignore', 2],
  });
  let peaks = [0, 0];
  const sampling = setInterval(() => {
    peaks = memoryOf(child.pid).map((now, index) => Math.max(now, peaks[index]));
  }, 500);
  const [code] = await once(child, 'exit');
  const ms = performance.now() - began;
  clearInterval(sampling);
  const kept = readFileSync(join(cwd, 'reports/latest/data/task.jsonl'), 'utf8').trim().split('\n').length;
  if (code !== 0 || kept !== rows)
    throw new Error(`Exit code ${code}, ${kept} of ${rows} rows passed: see ${cwd}.`);
  rmSync(cwd, { recursive: true });
  return {
    'ms per row': Math.round(ms / rows),
    'peak MB, taskrun': Math.round(peaks[0]),
    'peak MB, with browser': Math.round(peaks[1]),
  };
}

const [a, b] = [await measure(small), await measure(large)];
site.close();
const ratios = Object.fromEntries(Object.keys(a).map((key) => [key, Number((b[key] / a[key]).toFixed(2))]));
console.table({ [`${small} rows`]: a, [`${large} rows`]: b, ratio: ratios });
process.exitCode = Object.values(ratios).some((ratio) => ratio > 1.2) ? 1 : 0;

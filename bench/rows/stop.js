// How long a run takes to end after SIGTERM, with all its rows but one still to go.
// Usage: node bench/rows/stop.js [ROWS]. It fails if that is over the 10 s that `docker stop` allows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const rows = Number(process.argv[2] ?? 100_000);

const site = createServer();
await once(site.listen(0, '127.0.0.1'), 'listening');
const cwd = mkdtempSync(join(tmpdir(), 'taskrun-stop-'));
writeFileSync(
  join(cwd, 'task.yaml'),
  `url: http://127.0.0.1:${site.address().port}/
rows: rows.csv
steps:
  - { fill: Item, with: "\${row.item}" }
  - { fill: Password, with: "\${row.password}" }
  - click: Order
accept: { see: Ordered }`,
);
const lines = Array.from({ length: rows }, (_, index) => `item ${index},pass-${index}-word\n`);
writeFileSync(join(cwd, 'rows.csv'), `item,password\n${lines.join('')}`);

const run = spawn(process.execPath, [MAIN, 'task.yaml', '--workers', '1', '--junit', 'junit.xml'], {
  cwd,
  stdio: ['ignore', 'ignore', 'inherit'],
});
const ended = once(run, 'exit');
await Promise.race([once(site, 'request'), ended]);
const began = performance.now();
run.kill('SIGTERM');
const [code] = await ended;
const seconds = (performance.now() - began) / 1000;
const [totals] = /<testsuites .*/.exec(readFileSync(join(cwd, 'junit.xml'), 'utf8'));
console.log(`${rows} rows: exit code ${code} after ${seconds.toFixed(1)} s\n${totals}`);
site.close();
rmSync(cwd, { recursive: true });
process.exitCode = code === 130 && seconds < 10 ? 0 : 1;

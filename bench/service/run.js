// 20 clients for a minute on `taskrun serve`: node bench/service/run.js [CLIENTS] [SECONDS]
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { crowd } from './crowd.js';

const [clients = 20, seconds = 60] = process.argv.slice(2).map(Number);
const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

function living() {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return [...table.matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.*)$/gm)].map(([, pid, parent, command]) => ({
    pid,
    parent,
    command,
  }));
}

const descendantsOf = (pid, all = living()) =>
  all
    .filter(({ parent }) => parent === String(pid))
    .flatMap((child) => [child, ...descendantsOf(child.pid, all)]);

/** How many of what `list` gives are still there after up to ten seconds. */
async function leftOf(list) {
  for (const end = Date.now() + 10_000; list().length > 0 && Date.now() < end; ) await delay(100);
  return list().length;
}

const server = createServer(({ url }, response) =>
  response.setHeader('content-type', 'text/html').end(`<h1>Hello ${url.slice(1)}</h1>`),
);
await once(server.listen(0, '127.0.0.1'), 'listening');
const site = `http://127.0.0.1:${server.address().port}`;
const cwd = mkdtempSync(join(tmpdir(), 'taskrun-crowd-'));
writeFileSync(
  join(cwd, 'greet.yaml'),
  `url: ${site}/\${vars.who}\nextract: { greeting: { css: h1 } }\naccept: { see: Hello }`,
);

const token = randomUUID();
const env = { ...process.env, TASKRUN_TOKEN: token };
const child = spawn(process.execPath, [MAIN, 'serve', '--port', '0'], {
  cwd,
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
try {
  const [url] = /http:\S+/.exec(await once(child.stdout, 'data'));
  const outcome = await crowd({ url, token, site, clients, seconds });
  const renderersLeft = await leftOf(() =>
    descendantsOf(child.pid).filter(({ command }) => command.includes('--type=renderer')),
  );
  const started = new Set(descendantsOf(child.pid).map(({ pid }) => pid));
  child.kill();
  await once(child, 'exit');
  const processesLeft = await leftOf(() => living().filter(({ pid }) => started.has(pid)));
  console.log(JSON.stringify({ clients, seconds, ...outcome, renderersLeft, processesLeft }, null, 2));
  process.exitCode =
    outcome.wrong.length + outcome.errors.length + outcome.pagesLeft + processesLeft > 0 ? 1 : 0;
} finally {
  child.kill();
  server.close().closeAllConnections();
  rmSync(cwd, { recursive: true, force: true });
}

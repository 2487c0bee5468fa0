// A crawl of PostgreSQL's manual: its pages and its speed against Crawlee's, and its pages after three kills.
// Usage: node bench/crawl/run.js [--rounds N] [--match PATTERN]… [--no-kills]. `--match '/*'` takes all 1,100 pages.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { findBrowser } from '../../dist/browser/launch/executable.js';
import { install } from '../peers/install.js';
import { median } from '../peers/numbers.js';
import { TASKRUN } from '../peers/paths.js';
import { killTree, processorSeconds } from './processes.js';
import { manualFolder, serveFolder } from './site.js';

/** Whole chapters, which together have a little over 500 pages. */
const CHAPTERS = [
  'sql',
  'infoschema',
  'information',
  'catalog',
  'spi',
  'server',
  'ecpg',
  'view',
  'functions',
  'tutorial',
];
const { values } = parseArgs({
  options: {
    rounds: { type: 'string', default: '1' },
    match: { type: 'string', multiple: true, default: CHAPTERS.map((name) => `/${name}*`) },
    'no-kills': { type: 'boolean' },
  },
});

console.log(install([{ needs: { npm: 'crawlee' } }]).join());
const site = await serveFolder(manualFolder());
const start = `${site.origin}/index.html`;
const env = { ...process.env, BENCH_BROWSER: await findBrowser(process.env.TASKRUN_BROWSER_PATH) };
const SPEC = `url: ${start}
follow: { match: ${JSON.stringify(values.match)} }
extract: { title: { page: title } }
accept: { field: title, minLength: 1 }
`;

const linesOf = (file) => readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
const sorted = (pages) => pages.map(({ url, title }) => `${url} ${title.replace(/\s+/g, ' ')}`).sort();
const RUNNERS = {
  taskrun: {
    args: [TASKRUN, 'task.yaml', '--workers', '2'],
    pages: (cwd) =>
      linesOf(join(cwd, 'reports/latest/results.jsonl')).map(({ row, data }) => ({ ...row, ...data })),
  },
  Crawlee: {
    args: [
      fileURLToPath(new URL('crawlee.js', import.meta.url)),
      start,
      ...values.match.map((path) => site.origin + path),
    ],
    pages: (cwd) => JSON.parse(readFileSync(join(cwd, 'pages.json'), 'utf8')),
  },
};

/** `kills` are how many pages each process may report before it is killed with its browser. */
async function crawl({ args, pages }, kills = []) {
  const cwd = mkdtempSync(join(tmpdir(), 'taskrun-crawl-'));
  writeFileSync(join(cwd, 'task.yaml'), SPEC);
  const began = performance.now();
  let cpu;
  for (const most of [...kills, undefined]) {
    const resume = existsSync(join(cwd, 'reports')) ? ['--resume'] : [];
    const child = spawn(process.execPath, [...args, ...resume], { cwd, env, stdio: ['ignore', 'pipe', 2] });
    cpu = processorSeconds(child.pid);
    let count = 0;
    createInterface(child.stdout).on('line', (line) => {
      if (!line.includes('[url:') || ++count !== most) return;
      killTree(child.pid);
    });
    const [code] = await once(child, 'close');
    if (code !== (most ? null : 0)) throw new Error(`${args[0]} ended with ${code}: see ${cwd}.`);
  }
  const run = { seconds: (performance.now() - began) / 1000, cpu: cpu(), pages: sorted(pages(cwd)) };
  rmSync(cwd, { recursive: true });
  return run;
}

const runs = { taskrun: [], Crawlee: [] };
for (let round = 0; round < Number(values.rounds); round++)
  for (const [name, runner] of Object.entries(RUNNERS)) {
    runs[name].push(await crawl(runner));
    const { seconds, cpu, pages } = runs[name].at(-1);
    console.error(
      `${name}: ${pages.length} pages, ${seconds.toFixed(1)} s, ${cpu.toFixed(1)} s of processor`,
    );
  }
const expected = runs.Crawlee[0].pages;
const quarter = Math.floor(expected.length / 4);
const killed = values['no-kills'] ? undefined : await crawl(RUNNERS.taskrun, [quarter, quarter, quarter]);
site.close();

const ratio = (key) => {
  const [ours, theirs] = Object.values(runs).map((each) => median(each.map((run) => run[key])));
  return Number((theirs / ours).toFixed(2));
};
const isSame = ({ pages }) => isDeepStrictEqual(pages, expected);
const outcome = {
  pages: expected.length,
  'same pages and titles as Crawlee': runs.taskrun.every(isSame),
  'the same after three kills': killed ? isSame(killed) : 'not run',
  'times as fast, by the clock': ratio('seconds'),
  'times as fast, by processor time': ratio('cpu'),
};
console.table(outcome);
process.exitCode = Object.values(outcome).includes(false) || ratio('seconds') < 2 ? 1 : 0;

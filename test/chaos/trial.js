// Orders one item for each row while the run is killed and a person makes mistakes, then holds the run's folder
// against what the site counted. The seed decides what is done; when a kill lands is up to the machine.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { seeded } from '../generated/random.js';
import { MISTAKES } from './mistakes.js';
import { start } from './process.js';
import { ORDER_STEPS, openSite } from './site.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const SIGNALS = ['SIGKILL', 'SIGKILL', 'SIGKILL', 'SIGINT', 'SIGTERM', 'SIGHUP'];

/** With `queue`, the address of a Redis, a worker does the tasks and is killed too. A folder with faults is kept. */
export async function trial({ rows, kills, seed, queue, log = (_line) => {} }) {
  const random = seeded('chaos', seed);
  const site = await openSite();
  const cwd = mkdtempSync(join(tmpdir(), 'taskrun-chaos-'));
  const sheet = project(cwd, site.url, rows);
  const started = [];
  const launch = (args) => started[started.push(start(MAIN, args, { cwd })) - 1];
  const where = queue ? ['--queue', queue] : ['--workers', '2'];
  const taskrun = (args) => launch(args[0] === 'clean' ? args : [...args, ...where]);
  const startWorker = () => queue && launch(['worker', '--queue', queue, '--workers', '2']);
  const namings = ['order.yaml', './order.yaml', join(cwd, 'order.yaml'), '.', '*.yaml'];
  const resume = () => taskrun([random.pick(namings), '--resume']);
  const seen = { kills: 0, workerKills: 0, mistakes: {}, refusals: 0, faults: [] };

  /** A refusal must name the damaged file, which is then put back as a backup would have it. */
  async function resumeAfter(damaged) {
    const run = resume();
    await run.until(() => run.output.includes('Continuing'));
    if (!run.isOver || (await run.ended) !== 2) return run;
    if (!damaged) throw new Error(`The resume was refused:\n${run.output}`);
    if (!run.output.includes(damaged.file)) seen.faults.push(`${damaged.file} is not named: ${run.output}`);
    seen.refusals++;
    writeFileSync(damaged.file, damaged.whole);
    return resumeAfter();
  }

  try {
    let worker = startWorker();
    let run = taskrun(['order.yaml']);
    let deck = [];
    for (let round = 1; round <= kills; round++) {
      await run.until(() => site.orders.length >= (round * rows) / (kills + 2));
      await delay(random.between(0, 250));
      if (worker && random.between(0, 3) === 0) {
        worker.child.kill('SIGKILL');
        worker = startWorker();
        seen.workerKills++;
        await delay(random.between(0, 3000));
      }
      const signal = random.pick(SIGNALS);
      run.child.kill(signal);
      await run.ended;
      const folder = folderOf(cwd);
      if (hasFinished(folder)) break;
      seen.kills++;

      // Dealt like cards, so that a short trial too has as many kinds as it can.
      if (deck.length === 0) deck = Object.keys(MISTAKES);
      const names = [deck.splice(random.between(0, deck.length - 1), 1)[0]];
      if (random.between(0, 1) === 0) names.unshift(random.pick(['sort', 'note', 'column']));
      let damaged;
      for (const name of names) {
        damaged = await MISTAKES[name]({ taskrun, sheet, folder, random });
        seen.mistakes[name] = (seen.mistakes[name] ?? 0) + 1;
      }
      log(`${site.orders.length} orders, ${signal}, ${names.join(', ')} ${basename(damaged?.file ?? '')}`);
      if (random.between(0, 3) === 0) {
        const early = resume();
        await delay(random.between(100, 1200));
        early.child.kill('SIGKILL');
        await early.ended;
        seen.kills++;
      }
      run = await resumeAfter(damaged);
    }
    await run.until(() => false);
    const lines = readFileSync(join(folderOf(cwd), 'results.jsonl'), 'utf8')
      .split('\n')
      .filter(Boolean);
    const results = lines.map((line) => JSON.parse(line)).filter(({ spec }) => spec === 'order.yaml');
    const bugs = started.filter(({ output }) => output.includes('a bug in taskrun'));
    seen.faults.push(...bugs.map(({ output }) => output), ...faultsIn(results, sheet.rows, site.orders));
    const outcomes = Object.fromEntries(tally(results.map(({ status, error }) => error?.code ?? status)));
    if (seen.faults.length === 0) rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
    else seen.folder = cwd;
    return { ...seen, orders: site.orders.length, outcomes };
  } finally {
    for (const { child } of started) child.kill('SIGKILL');
    site.close();
  }
}

/** Every fifth row orders the same item as the one before, so only an unused column tells the two apart. */
function project(cwd, url, count) {
  const rows = Array.from({ length: count }, (_, n) => ({
    ref: `r${n}`,
    item: `item${n % 5 === 4 ? n - 1 : n}`,
    note: '',
  }));
  const save = () => {
    const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join()}\n`);
    writeFileSync(join(cwd, 'items.csv'), lines.join(''));
  };
  save();
  writeFileSync(join(cwd, 'order.yaml'), `url: ${url}\nrows: items.csv\n${ORDER_STEPS}`);
  writeFileSync(join(cwd, 'look.yaml'), `url: ${url}\naccept: { see: Orders }\n`);
  return { rows, save };
}

/** The newest run of the orders. */
function folderOf(cwd) {
  const runs = join(cwd, 'reports/runs');
  return readdirSync(runs)
    .sort()
    .map((id) => join(runs, id))
    .findLast(
      (dir) =>
        existsSync(join(dir, 'plan.json')) && readFileSync(join(dir, 'plan.json')).includes('order.yaml'),
    );
}

function hasFinished(folder) {
  const { summary } = JSON.parse(readFileSync(join(folder, 'run.json'), 'utf8'));
  return summary && !summary.interrupted && summary.counts.skipped === 0;
}

function* faultsIn(results, rows, orders) {
  const perRef = tally(results.map(({ row }) => row.ref));
  for (const { ref } of rows) if (perRef.get(ref) !== 1) yield `${ref} has ${perRef.get(ref) ?? 0} results.`;
  for (const { row, status } of results) if (status === 'skipped') yield `${row.ref} was left out.`;
  const itemsOf = (isWanted) => tally(results.filter(isWanted).map(({ row }) => row.item));
  const [passed, acted] = [itemsOf(({ status }) => status === 'passed'), itemsOf((result) => result.acted)];
  const ordered = tally(orders);
  for (const [item, wanted] of tally(rows.map((row) => row.item))) {
    const [got, least, most] = [ordered, passed, acted].map((counts) => counts.get(item) ?? 0);
    if (got > Math.min(wanted, most) || got < least)
      yield `${item} has ${wanted} rows, of which ${most} acted and ${least} passed. The site has ${got} orders.`;
  }
}

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

// Asks the demo site's chat many questions while it misbehaves and taskrun is killed, then holds the run's
// folder against what the server knows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'yaml';
import { startDemoSite } from '../../dist/demo/index.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
/** Every third question meets one of these. The last outlasts the retries. */
const FAULTS = [
  'break',
  'cut',
  'busy',
  'stall',
  'withdraw',
  'no-sources',
  'lost-sources',
  'logout',
  Array(9).fill('busy').join(),
];
const LONGEST_WAIT_MS = 30 * 60_000;

/** With `queue`, two workers do the tasks and one is killed. Without `repeatable`, there are no retries either. */
export async function trial({ count, kills, queue, repeatable = true }) {
  const site = await startDemoSite(0);
  const ask = async (path, init) => (await fetch(`${site.url}/api/chat/${path}`, init)).json();
  const questions = Array.from({ length: count }, (_, n) => `第 ${n + 1} 问: what about tea?`);
  const faulty = questions.filter((_, n) => n % 3 === 0);
  for (const [n, question] of faulty.entries())
    await ask('faults', {
      method: 'POST',
      body: new URLSearchParams({ question, faults: FAULTS[n % FAULTS.length] }),
    });

  const cwd = project(site.url, questions, repeatable);
  const children = [];
  const start = (...args) => {
    const child = spawn(process.execPath, [here('../../dist/cli/main.js'), ...args], {
      cwd,
      stdio: ['ignore', 'ignore', 2],
      env: withoutModel(),
    });
    children.push(child);
    return { child, ended: once(child, 'exit') };
  };
  const linesOf = (file) => {
    const path = join(cwd, 'reports/latest', file);
    return existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  };
  const untilDone = async (share, { child }) => {
    const end = Date.now() + LONGEST_WAIT_MS;
    while (linesOf('results.jsonl').length < share * count && child.exitCode === null && Date.now() < end)
      await delay(20);
    await delay(Math.random() * 500);
  };
  const kill = async ({ child, ended }) => child.kill('SIGKILL') && (await ended)[1] === 'SIGKILL';

  try {
    const workers = queue ? [1, 2].map(() => start('worker', '--queue', queue, '--workers', '2')) : [];
    const command = ['ask.yaml', ...(queue ? ['--queue', queue] : ['--workers', '3'])];
    let run = start(...command);
    const killed = { runs: 0, workers: 0 };
    for (let n = 1; n <= kills; n++) {
      await untilDone(n / (kills + 3), run);
      killed.runs += await kill(run);
      run = start(...command, '--resume');
    }
    if (queue) {
      await untilDone((kills + 1) / (kills + 3), run);
      killed.workers += await kill(workers[0]);
    }
    const [exitCode] = await run.ended;

    const [results, data] = ['results.jsonl', 'data/ask.jsonl'].map((file) =>
      linesOf(file).map((line) => JSON.parse(line)),
    );
    const records = new Map();
    for (const question of questions)
      records.set(question, await ask(`record?${new URLSearchParams({ question })}`));
    const isWhole = ({ row, data: { answer, sources } }) => {
      const truth = records.get(row.question);
      return answer === truth.answer && isDeepStrictEqual(sources, truth.sources);
    };
    const outcomes = {};
    for (const name of results.map(({ status, error }) => error?.code ?? status))
      outcomes[name] = (outcomes[name] ?? 0) + 1;
    return {
      faults: faulty.length,
      killed,
      exitCode,
      resultLines: results.length,
      questionsWithResult: new Set(results.map(({ row }) => row.question)).size,
      outcomes,
      dataLines: data.length,
      wrongAnswers: data.filter((line) => !isWhole(line)).length,
      mostTimesAsked: Math.max(...[...records.values()].map(({ asked }) => asked)),
    };
  } finally {
    for (const child of children) child.kill('SIGKILL');
    site.close();
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The bundled spec, less the slow pace that the real site needs. */
function project(baseUrl, questions, repeatable) {
  const cwd = mkdtempSync(join(tmpdir(), 'taskrun-kills-'));
  cpSync(here('../../specs/deepseek'), cwd, { recursive: true });
  const { rate, concurrency, ...spec } = parse(readFileSync(join(cwd, 'ask.yaml'), 'utf8'));
  writeFileSync(join(cwd, 'ask.yaml'), stringify({ ...spec, repeatable, retries: repeatable ? 2 : 0 }));
  writeFileSync(join(cwd, 'questions.csv'), ['question', ...questions].join('\n'));
  writeFileSync(join(cwd, 'taskrun.config.yaml'), stringify({ baseUrl }));
  return cwd;
}

const withoutModel = () => ({ ...process.env, TASKRUN_MODEL: '' });

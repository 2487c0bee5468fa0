// Plans each goal with the model in OPENAI_BASE_URL and TASKRUN_MODEL, then runs it again: as it was, and on other values and data.
// Usage: node bench/goals/run.js [APP or GOAL…]
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { startApp } from '../../test/apps/harness/apps.js';
import { resultIn, taskrun } from '../../test/apps/harness/trial.js';
import { SEED } from './data.js';
import { GOALS } from './goals.js';

const LOG_IN = [
  { goto: '/admin/' },
  { fill: 'Username', with: 'admin' },
  { fill: 'Password', with: '${secrets.ADMIN_PASSWORD}' },
  { click: 'Log in', expect: { see: 'Site administration' } },
];

const wanted = process.argv.slice(2);
const cwd = mkdtempSync(join(tmpdir(), 'taskrun-goals-'));
writeFileSync(join(cwd, '_log-in.yaml'), stringify({ secrets: ['ADMIN_PASSWORD'], steps: LOG_IN }));

async function measure(app, site, name, { goal, accept, vars = [], logsIn, cannot, isDone }) {
  const config = {
    baseUrl: site.url,
    model: { timeout: '5m', contextTokens: 32_000 },
    limits: { task: '20m' },
  };
  writeFileSync(join(cwd, 'taskrun.config.yaml'), stringify(config));
  const session =
    app === 'django' && !logsIn
      ? { name: 'admin', login: '_log-in.yaml', valid: { see: 'Log out' } }
      : undefined;
  const spec = {
    url: app === 'django' ? '/admin/' : '/',
    secrets: site.secrets && Object.keys(site.secrets),
    session,
    vars: vars[0],
    goal,
    accept,
  };
  writeFileSync(join(cwd, `${name}.yaml`), stringify(spec));

  const runs = [];
  for (const set of cannot ? [0] : [0, 0, 1]) {
    await SEED[app](site, set);
    const [before, own, out] = [
      site.stored(),
      vars[set] ?? {},
      join(cwd, 'reports', `${name}-${runs.length}`),
    ];
    const flags = Object.entries(own).flatMap(([key, value]) => ['--var', `${key}=${value}`]);
    const { code, output } = await taskrun([`${name}.yaml`, '--out', out, ...flags], cwd, site.secrets);
    const { data, model } = resultIn(out);
    const solved = !cannot && isDone({ before, after: site.stored(), vars: own, found: data?.found });
    runs.push({ passed: code === 0, solved, calls: model?.calls ?? 0 });
    if ((code === 0) !== (solved && !cannot) || (code !== 0 && !cannot)) console.error(output);
    if (code !== 0 || !solved) break;
  }
  return runs;
}

const describe = ({ passed, solved, calls }) =>
  `${passed ? (solved ? 'passed' : 'PASSED UNSOLVED') : solved ? 'red, though solved' : 'red'}, ${calls} calls`;

const results = [];
for (const [app, goals] of Object.entries(GOALS)) {
  const names = Object.keys(goals).filter(
    (name) => wanted.length === 0 || wanted.includes(app) || wanted.includes(name),
  );
  if (names.length === 0) continue;
  const site = await startApp(app);
  try {
    for (const name of names) {
      const runs = await measure(app, site, name, goals[name]);
      console.log(`${app} ${name}: ${runs.map(describe).join('; ')}`);
      results.push({ ...goals[name], runs });
    }
  } finally {
    await site.stop();
  }
}

const isGood = (run) => run?.passed && run.solved;
const replaysWith =
  (calls) =>
  ({ runs }) =>
    [runs[1], runs[2]].every((run) => isGood(run) && run.calls <= calls);
const goals = results.filter(({ cannot }) => !cannot);
const solved = goals.filter(({ runs }) => isGood(runs[0]));
const [live, fixed] = [solved.filter(({ compares }) => compares), solved.filter(({ compares }) => !compares)];
const unsolved = results.flatMap(({ runs }) => runs).filter(({ passed, solved }) => passed && !solved);
const calls = goals.map(({ runs }) => runs[0].calls).sort((a, b) => a - b);
console.log(`
Solved and passed: ${solved.length} of ${goals.length}
Runs that passed unsolved: ${unsolved.length}, with ${results.length - goals.length} goals that cannot be done
Replayed with no call, on other values too: ${fixed.filter(replaysWith(0)).length} of ${fixed.length}
Goals on live data that replay with one call: ${live.filter(replaysWith(1)).length} of ${live.length}
Calls in a first run: median ${(calls[(calls.length - 1) >> 1] + calls[calls.length >> 1]) / 2}, at most ${calls.at(-1)}
Specs, locks and reports: ${cwd}`);
process.exitCode = unsolved.length > 0 ? 1 : 0;

// Runs a newcomer's spec for each control of each library, and holds the verdict against the library's own value.
// Usage: node bench/controls/run.js [LIBRARY[:CONTROL,…] …]      TASKRUN names another build of the command.
//
// In specs/LIBRARY.yaml a control has `do` (its steps) or `read` (a field to extract), and the `value` or the number
// of `rows` that is right. `impossible` is a step that the control will not do, which must fail.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import YAML from 'yaml';
import { here, serve } from './serve.js';

const TASKRUN = process.env.TASKRUN ?? here('../../dist/cli/main.js');
const [WORKS, FAILS, WRONG, REFUSED] = ['works', 'fails', 'passes with a wrong value', 'rightly refused'];

function casesOf(library, only) {
  const controls = Object.entries(YAML.parse(readFileSync(here(`specs/${library}.yaml`), 'utf8')));
  return controls
    .filter(([control]) => !only || only.includes(control))
    .flatMap(([control, { impossible, ...possible }]) => [
      ...(possible.do || possible.read ? [{ control, name: control, ...possible }] : []),
      ...(impossible ? [{ control, name: `${control}-impossible`, do: impossible, isImpossible: true }] : []),
    ]);
}

/** The spec does not know the right value, so only the step's own reading back can fail it. */
function specOf({ name, control, do: steps = [], read }, site) {
  return {
    name,
    url: `${site.url}/?control=${control}`,
    limits: { step: '8s' },
    steps: [{ wait: { see: 'Save' }, timeout: '60s' }, ...[steps].flat(), { click: 'Save' }],
    extract: { saved: read ?? { from: site.saved } },
    accept: { see: 'Save' },
  };
}

async function run(cases, site) {
  const cwd = mkdtempSync(join(tmpdir(), 'taskrun-controls-'));
  try {
    writeFileSync(join(cwd, 'passport.txt'), 'Ann Lee');
    for (const each of cases)
      writeFileSync(join(cwd, `${each.name}.yaml`), YAML.stringify(specOf(each, site)));
    const args = [TASKRUN, '.', '--screenshots', 'off', '--workers', '1', '--frozen'];
    await new Promise((ended, failed) => {
      execFile(process.execPath, args, { cwd }, (error) => (error?.code === 2 ? failed(error) : ended()));
    });
    const lines = readFileSync(join(cwd, 'reports/latest/results.jsonl'), 'utf8').trim().split('\n');
    const results = lines.map((line) => JSON.parse(line));
    return cases.map((each) => ({
      ...each,
      ...outcomeOf(
        each,
        results.find(({ name }) => name === each.name),
      ),
    }));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function outcomeOf({ isImpossible, read, value, rows }, { status, error, data }) {
  if (status !== 'passed') return { outcome: isImpossible ? REFUSED : FAILS, detail: error?.message };
  const saved = read ? data.saved : JSON.parse(data.saved);
  const isRight = !isImpossible && (rows ? saved.length === rows : isDeepStrictEqual(saved, value));
  return isRight ? { outcome: WORKS } : { outcome: WRONG, detail: JSON.stringify(saved) };
}

const all = readdirSync(here('specs')).map((file) => file.replace('.yaml', ''));
const table = [];
for (const argument of process.argv.length > 2 ? process.argv.slice(2) : all) {
  const [library, only] = argument.split(':');
  const site = await serve(library);
  const results = await run(casesOf(library, only?.split(',')), site).finally(site.stop);
  for (const { name, outcome, detail } of results.filter(({ outcome }) => outcome !== WORKS)) {
    console.error(`${library} ${name} ${outcome}: ${detail?.replace(/\s+/g, ' ').slice(0, 260)}`);
  }
  const count = (isImpossible, ...outcomes) =>
    results.filter((each) => !!each.isImpossible === isImpossible && outcomes.includes(each.outcome)).length;
  table.push([
    library,
    count(false, WORKS, FAILS, WRONG),
    ...[WORKS, FAILS, WRONG].map((outcome) => count(false, outcome)),
    count(true, REFUSED, WRONG),
    count(true, WRONG),
  ]);
}

const HEAD = ['Library', 'Controls', 'Work', 'Fail', 'Wrong value', 'Impossible steps', 'Of those, passed'];
const totals = HEAD.slice(1).map((_, column) => table.reduce((sum, row) => sum + row[column + 1], 0));
for (const row of [HEAD, HEAD.map(() => '---'), ...table, ['All', ...totals]])
  console.log(`| ${row.join(' | ')} |`);

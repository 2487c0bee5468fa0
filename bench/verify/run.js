// Has the model named in the environment judge labelled claims, through the built command in a real browser.
// Usage: node bench/verify/run.js [claims|tuning] [flags for taskrun]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse, stringify } from 'yaml';
import { readAnswer } from '../../dist/model/json-reply.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const [set = 'claims', ...flags] = process.argv.slice(2);
const pages = parse(readFileSync(here(`${set}.yaml`), 'utf8'));

// A fresh folder has no lock, so every claim is really asked.
const folder = mkdtempSync(join(tmpdir(), 'taskrun-verify-'));
const write = (name, text) => writeFileSync(join(folder, name), text);
mkdirSync(join(folder, 'specs'));
write('taskrun.config.yaml', stringify({ model: { timeout: '10m' }, limits: { task: '30m' } }));
for (const { name, html, holds, fails } of pages) {
  const accept = [...holds, ...fails].map((claim) => ({ verify: claim }));
  write(`specs/${name}.html`, `<!doctype html><meta charset="utf-8">\n${html}`);
  write(`specs/${name}.yaml`, stringify({ name, url: `${name}.html`, accept }));
}

const command = [here('../../dist/cli/main.js'), 'specs', ...flags];
const { status } = spawnSync(process.execPath, command, { cwd: folder, stdio: ['ignore', 2, 2] });
if (![0, 1, 3].includes(status)) process.exit(status ?? 1);

const lines = (name) =>
  readFileSync(join(folder, 'reports/latest', name), 'utf8')
    .trim()
    .split('\n');
const results = lines('results.jsonl').map((line) => JSON.parse(line));
const calls = lines('events.jsonl')
  .map((line) => JSON.parse(line))
  .filter((event) => event.type === 'model.called');

/** What the model itself answered, before taskrun looked for its quote. */
function answerTo(claim, taskId) {
  const asked = calls.findLast(
    (each) => each.taskId === taskId && each.call.prompt.includes(`Claim: ${claim}\n`),
  );
  return !asked || asked.call.trouble
    ? 'error'
    : readAnswer(asked.call.reply, (json) => json.answer).toLowerCase();
}

const rows = pages.flatMap(({ name, holds, fails }) => {
  const { id, steps } = results.find((result) => result.name === name);
  const checks = steps.find((step) => step.id === 'accept')?.checks ?? [];
  return [...holds, ...fails].map((claim, index) => ({
    claim,
    isTrue: index < holds.length,
    answer: answerTo(claim, id),
    status: checks[index]?.status ?? 'error',
    actual: checks[index]?.actual,
  }));
});

function tally(passes) {
  const share = (isTrue) => {
    const all = rows.filter((row) => row.isTrue === isTrue);
    return `${all.filter((row) => passes(row) !== isTrue).length} of ${all.length}`;
  };
  return { 'false claims passed': share(false), 'true claims failed': share(true) };
}

for (const { claim, isTrue, answer, status, actual } of rows) {
  if ((answer === 'yes') !== isTrue || (status === 'passed') !== isTrue) {
    console.log(`${isTrue ? 'True' : 'False'} claim ${status}: ${claim}\n  ${actual}`);
  }
}
console.table({
  "the model's word alone": tally(({ answer }) => answer === 'yes'),
  'with the quote check': tally(({ status }) => status === 'passed'),
});
const errors = rows.filter(({ status }) => status === 'error').length;
console.log(`${calls.length} calls; ${errors} claims could not be judged. The run is in ${folder}`);

// Runs taskrun on each old page, then with that lock on the new one: node run.js FOLDER [FAMILY…]
// The page itself reports which element was acted on.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { casesOf } from './cases.js';
import { FAMILIES } from './families.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const [given, ...names] = process.argv.slice(2);
if (!given) throw new Error('Name the folder that capture.js filled.');
const [folder, work] = [resolve(given), resolve(given, 'run')];
const families = names.length > 0 ? names : Object.keys(FAMILIES);
const saved = Object.fromEntries(
  families.map((name) => [name, JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'))]),
);
const cases = [];
for (const family of families) cases.push(...(await casesOf(family, saved[family])));

/** Runs in the page. */
function watch(id, removed) {
  for (const element of removed ? document.querySelectorAll(removed.selector) : [])
    element.closest(removed.row).remove();
  const report = (event) => {
    if (event.type === 'click' && event.target.closest('a, button, [type=submit]')) event.preventDefault();
    const element = event.target.closest('label')?.control ?? event.target;
    const request = new XMLHttpRequest();
    request.open(
      'GET',
      `/hit?case=${id}&on=${encodeURIComponent(element.closest('[bench]')?.getAttribute('bench') ?? '')}`,
      false,
    );
    request.send();
  };
  for (const type of ['click', 'input']) addEventListener(type, report, true);
}

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
  const [id, side] = [searchParams.get('case'), searchParams.get('side')];
  const found = cases[id];
  if (found && pathname === '/hit') found.hits = [...(found.hits ?? []), searchParams.get('on')];
  if (!found || !side) return response.writeHead(204).end();
  const args = JSON.stringify(side === 'after' ? [id, found.removed] : ['old']);
  response.setHeader('content-type', 'text/html; charset=utf-8');
  // A saved page may name pictures and fonts on other hosts.
  response.setHeader('content-security-policy', "default-src 'self' 'unsafe-inline' data:");
  response.end(`${saved[found.family][found[side]].html}<script>(${watch})(...${args})</script>`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

function writeSpec(name, side, group, timeout) {
  const [first] = group;
  const url = `http://127.0.0.1:${server.address().port}${saved[first.family][first[side]].path}?side=${side}&case=${cases.indexOf(first)}`;
  const steps = group.map(({ verb, target, value }) => ({ [verb]: target, with: value, timeout }));
  const spec = { url, steps, accept: [{ url: 'case=' }] };
  writeFileSync(join(work, side, `${name}.yaml`), JSON.stringify(spec, null, 1));
}

async function taskrun(side, files = [side]) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^OPENAI_|^TASKRUN_.*MODEL/.test(name)),
  );
  const args = [MAIN, ...files, '--out', `${side}-reports`, '--workers', '3', '--screenshots', 'off'];
  await once(
    spawn(process.execPath, args, { cwd: work, env, stdio: ['ignore', 'ignore', 'inherit'] }),
    'exit',
  );
  const lines = readFileSync(join(work, `${side}-reports/latest/results.jsonl`), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

rmSync(work, { recursive: true, force: true });
for (const side of ['before', 'after']) mkdirSync(join(work, side), { recursive: true });
const pageOf = ({ family, before, after }) => `${family} ${before} ${after}`.replace(/\W/g, '-');
for (const name of new Set(cases.map(pageOf)))
  writeSpec(
    name,
    'before',
    cases.filter((each) => pageOf(each) === name),
    '15s',
  );
for (const { spec, error } of await taskrun('before'))
  if (error) throw new Error(`${spec} failed on the old page: ${error.message}`);
for (const [id, each] of cases.entries()) {
  writeSpec(id, 'after', [each], '1s');
  copyFileSync(join(work, 'before', `${pageOf(each)}.lock.json`), join(work, 'after', `${id}.lock.json`));
}
const results = await taskrun('after');
// On a busy machine the short timeout can end a click on a healed element. Those get longer, to show what it was.
const idOf = ({ spec }) => Number(/\d+/.exec(spec)[0]);
const cutShort = results.filter((result) => result.healed && !cases[idOf(result)].hits).map(idOf);
for (const id of cutShort) writeSpec(id, 'after', [cases[id]], '10s');
if (cutShort.length > 0)
  results.unshift(
    ...(await taskrun(
      'after',
      cutShort.map((id) => `after/${id}.yaml`),
    )),
  );
server.close();

const tally = {};
for (const [id, { family, before, after, name, isTrap, removed, hits = [] }] of cases.entries()) {
  const { error, steps } = results.find(({ spec }) => spec === `after/${id}.yaml`);
  const isRight = !isTrap && hits.length > 0 && hits.every((hit) => hit.includes(`|${name}|`));
  // A heal that could not be acted on counts as wrong too.
  const outcome = isRight ? 'right' : hits.length > 0 || steps[1]?.via === 'healed' ? 'wrong' : 'abstained';
  const column = isTrap ? `traps ${outcome}` : outcome;
  for (const row of [family, 'all']) {
    tally[row] ??= { right: 0, abstained: 0, wrong: 0, 'traps abstained': 0, 'traps wrong': 0 };
    tally[row][column]++;
  }
  if (outcome === 'right' || (isTrap && outcome === 'abstained')) continue;
  const why = [
    ...(steps[1]?.notes ?? []),
    ...(error?.message.split('\n').filter((line) => !/body/.test(line)) ?? []),
  ];
  console.log(
    `${column} ${id}: ${before} → ${after}: ${name}${removed ? ' (taken out)' : ''}\n  ${why.join('\n  ')}`,
  );
}
const { all, ...each } = tally;
console.table({ ...each, all });

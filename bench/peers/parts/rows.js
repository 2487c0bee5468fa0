import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, oneTo, timeRatio } from '../numbers.js';
import { here } from '../paths.js';
import { taskrun } from '../runners/taskrun.js';
import { itemOf } from '../site/pages.js';

const IDS = oneTo(200);
const SPEC = {
  url: '${row.line}',
  rows: 'urls.txt',
  extract: { name: { css: 'h1' }, price: '.price', about: '.about' },
  accept: ['name', 'price', 'about'].map((field) => ({ field, minLength: 1 })),
};

function requireItems(items) {
  const linesOf = (list) => list.map(({ name, price, about }) => `${name}|${price}|${about}`).sort();
  deepStrictEqual(linesOf(items), linesOf(IDS.map(itemOf)), 'What was read is not what the pages say.');
}

const script = (name, ...args) => ({
  args: [here(`scripts/${name}.js`), ...args],
  inspect: (cwd) => requireItems(JSON.parse(readFileSync(join(cwd, 'items.json'), 'utf8'))),
});

function inspectTaskrun(cwd) {
  const lines = readFileSync(join(cwd, 'reports/latest/results.jsonl'), 'utf8').trim().split('\n');
  requireItems(lines.map((line) => JSON.parse(line).data));
}

export const rows = {
  title: '200 rows that read a page, 2 at once',
  base: 'crawlee',
  files: (site) => ({ 'urls.txt': IDS.map((id) => `${site}/item/${id}`).join('\n') }),
  hears: IDS.map((id) => `GET /item/${id}`),
  runners: [
    {
      id: 'bare',
      label: 'Bare Playwright, a fresh context each',
      ...script('bare-rows', 'fresh'),
      rounds: 1,
    },
    {
      id: 'bare-reused',
      label: 'Bare Playwright, pages reused',
      ...script('bare-rows', 'reused'),
      rounds: 3,
    },
    { id: 'crawlee', label: 'Crawlee', needs: { npm: 'crawlee' }, ...script('crawlee-rows'), rounds: 3 },
    {
      id: 'taskrun',
      label: 'taskrun',
      ...taskrun(() => ({ items: SPEC }), '--workers', '2'),
      inspect: inspectTaskrun,
      rounds: 3,
    },
  ],
  columns: { 'pages/s': (runs) => (IDS.length / median(runs.map(({ seconds }) => seconds))).toFixed(1) },
  targets: (runs) => [
    {
      work: "200 rows: times Crawlee's pages a second",
      value: timeRatio(runs.crawlee, runs.taskrun),
      least: 2,
    },
  ],
};

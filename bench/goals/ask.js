// Reads 200 pages of one layout with `ask`, then asks about each page, and holds both against the application's own data.
// Usage: node bench/goals/ask.js [PAGES], with a model in OPENAI_BASE_URL and TASKRUN_MODEL
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import { startApp } from '../../test/apps/harness/apps.js';
import { taskrun } from '../../test/apps/harness/trial.js';

const NAMES = ['Alder', 'Bay', "O'Neill", 'North Pier', 'Müller & Sohn', '青山', 'Quince'];
const TRADES = ['Joinery', 'Print', 'Hotel', 'Cycles', 'Bakery'];
const STATUSES = ['Draft', 'Sent', 'Paid'];

const pages = Number(process.argv[2] ?? 200);
const cwd = mkdtempSync(join(tmpdir(), 'taskrun-ask-'));
const site = await startApp('react-admin');

async function read(name, lock) {
  const properties = { customer: { type: 'string' }, status: { type: 'string' }, amount: { type: 'number' } };
  const spec = {
    url: `${site.url}/#/invoices/\${row.line}`,
    rows: 'ids.txt',
    limits: { task: '20m' },
    extract: { invoice: { ask: 'the invoice', schema: { type: 'object', properties }, lock } },
    accept: { field: 'invoice.customer' },
  };
  writeFileSync(join(cwd, `${name}.yaml`), stringify(spec));
  await taskrun([`${name}.yaml`, '--out', name, '--workers', '2'], cwd);
  const results = readFileSync(join(cwd, name, 'latest/results.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const values = new Map(results.map(({ row, data }) => [Number(row.line), data?.invoice]));
  const right = site
    .stored()
    .invoices.filter(({ id, ...fields }) => isDeepStrictEqual(values.get(id), fields));
  const calls = results.reduce((sum, { model }) => sum + (model?.calls ?? 0), 0);
  console.log(`${name}: ${calls} calls, and ${right.length} of ${pages} pages have the application's values`);
  return values;
}

try {
  for (let id = site.stored().invoices.length + 1; id <= pages; id++) {
    const invoice = {
      customer: `${NAMES[id % 7]} ${TRADES[id % 5]}`,
      status: STATUSES[id % 3],
      amount: ((id * 7919) % 200_000) / 100,
    };
    await fetch(`${site.url}/api/invoices`, { method: 'POST', body: JSON.stringify(invoice) });
  }
  writeFileSync(join(cwd, 'ids.txt'), Array.from({ length: pages }, (_, index) => index + 1).join('\n'));
  writeFileSync(join(cwd, 'taskrun.config.yaml'), stringify({ model: { timeout: '5m' } }));
  const [locked, each] = [await read('locked', true), await read('each', false)];
  const same = [...each].filter(([id, value]) => value && isDeepStrictEqual(locked.get(id), value));
  console.log(`The same values on ${same.length} of ${pages} pages. Specs, locks and reports: ${cwd}`);
  process.exitCode = same.length === pages ? 0 : 1;
} finally {
  await site.stop();
}

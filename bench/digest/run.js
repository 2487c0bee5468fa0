// The size of the page digest, and the time that it takes: node bench/digest/run.js

import { BrowserPool } from '../../dist/browser/launch/pool.js';
import { takeDigest } from '../../dist/browser/queries/digest.js';
import { RequestLog } from '../../dist/browser/requests/request-log.js';
import { Deadline } from '../../dist/core/deadline.js';
import { Redactor } from '../../dist/core/secrets/redactor.js';
import { largePage, shopPage } from '../../test/planning/pages.js';

const ROUNDS = 5;
const PAGES = [
  ['155 controls', shopPage(), 'Add the walnut lamp 47 to the cart'],
  ['20,000 nodes', largePage(), 'Approve invoice INV-1873'],
];

const host = new BrowserPool({ headed: false });
for (const [name, html, about] of PAGES) {
  const runs = [];
  for (let round = 0; round < ROUNDS; round++) {
    const visit = await host.open({
      options: {},
      hosts: [],
      redactor: new Redactor(),
      requests: new RequestLog({ hosts: [] }),
    });
    const deadline = new Deadline(20_000, new AbortController().signal);
    await visit.tab.page.setContent(html);
    await visit.tab.settler.afterAction(deadline);
    const began = performance.now();
    const { text } = await takeDigest(visit.tab, { about }, deadline);
    runs.push({ characters: text.length, ms: Math.round(performance.now() - began) });
    await visit.close();
  }
  console.log(name, runs.sort((a, b) => a.ms - b.ms)[(ROUNDS - 1) / 2]);
}
await host.close();

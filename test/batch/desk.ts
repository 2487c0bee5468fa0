import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { serve } from '../support/index.js';

const PAGE = `<!doctype html><input aria-label="Item"><button>Order</button><p id="reply"></p>
<script>
  document.querySelector('button').onclick = async () => {
    const body = document.querySelector('input').value;
    reply.textContent = await (await fetch('/order', { method: 'POST', body })).text();
  };
</script>`;

/** What to send instead of the usual page or reply: text, or `null` to leave the response to itself. */
type Fault = (item: string, count: number, response) => string | null | undefined;

/** A site that takes orders, and remembers every visit and every order. */
export async function openDesk({ onVisit, onOrder }: { onVisit?: Fault; onOrder?: Fault } = {}) {
  const visits: { item: string; time: number }[] = [];
  const orders: string[] = [];
  const site = await serve({
    '/': (request, response) => {
      const item = new URL(request.url, 'http://desk').searchParams.get('item');
      visits.push({ item, time: performance.now() });
      const fault = onVisit?.(item, visits.filter((each) => each.item === item).length, response);
      return fault === undefined ? PAGE : fault;
    },
    '/order': (_request, response, item) => {
      orders.push(item);
      const fault = onOrder?.(item, orders.filter((each) => each === item).length, response);
      return fault === undefined ? `Ordered ${item}` : fault;
    },
  });
  const spec = (more = '') => `url: ${site.url}/?item=\${row.item}
rows: items.csv
limits: { step: 40s }
steps:
  - { fill: Item, with: "\${row.item}" }
  - click: Order
  - wait: { element: "#reply", minLength: 1 }
extract: { reply: "#reply" }
accept: { that: reply = 'Ordered ' & $row.item }
${more}`;
  return { ...site, visits, orders, spec };
}

export type Desk = Awaited<ReturnType<typeof openDesk>>;

export const items = (...names: string[]) => `item\n${names.join('\n')}\n`;

export function linesOf(cwd: string, file: string) {
  const path = join(cwd, 'reports/latest', file);
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

/** Each result as `item: status or code`, sorted. */
export function outcomes(cwd: string) {
  return linesOf(cwd, 'results.jsonl')
    .map(({ row, status, error }) => `${row?.item}: ${error?.code ?? status}`)
    .sort();
}

export const until = (condition: () => unknown) => vi.waitUntil(condition, { timeout: 90_000, interval: 20 });

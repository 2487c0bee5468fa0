// Long lists of orders: behind a button, endless, in AG Grid, and as a file.
import { readFileSync } from 'node:fs';
import { oneTo } from '../numbers.js';
import { here } from '../paths.js';

export const BATCH = 25;
const CITIES = ['Lisbon', 'Osaka', 'Nairobi', 'Quito', 'Tallinn', 'Perth', 'Tromsø'];

export const orderOf = (number) => ({
  Order: `A-${100_000 + number}`,
  Customer: `Customer ${(number * 7919) % 10_007}`,
  City: CITIES[number % CITIES.length],
  Total: (((number * 3571) % 90_000) / 100).toFixed(2),
});

export const shipmentOf = (number) => ({
  ...orderOf(number),
  Shipped: `2025-${10 + (number % 3)}-${10 + (number % 19)}`,
  Note: `Leave at door ${number % 97}, ring twice`,
});

const html = (body) => ({
  type: 'text/html',
  body: `<!doctype html><html lang="en"><meta charset="utf-8"><title>Orders</title>
<link rel="icon" href="data:,"><h1>Orders</h1>${body}</html>`,
});

const loading = (count, end, start) =>
  html(`<style>.order { display: flex; gap: 20px; padding: 10px }</style><div id="list"></div>${end}<script>
let isBusy = false;
async function load() {
  if (isBusy) return;
  isBusy = true;
  const orders = await (await fetch('/batch/' + list.childElementCount)).json();
  for (const { Order, Customer, City, Total } of orders)
    list.insertAdjacentHTML('beforeend', \`<div class="order"><a href="/orders/\${Order}">\${Order}</a>
      <span class="customer">\${Customer}</span><span class="city">\${City}</span><b>\${Total}</b></div>\`);
  if (list.childElementCount >= ${count}) end.remove();
  isBusy = false;
}
${start}</script>`);

const grid = (count) =>
  html(`<div id="grid" style="height: 600px"></div><script src="/ag-grid/0"></script><script>
const rowData = ${JSON.stringify(oneTo(count).map(orderOf))};
agGrid.createGrid(grid, { rowData, columnDefs: Object.keys(rowData[0]).map((field) => ({ field })) });</script>`);

const files = new Map();

/** Made once, so that no runner is timed while the site makes it. */
export function csvOf(count) {
  const lineOf = (cells) => `${cells.map((cell) => (cell.includes(',') ? `"${cell}"` : cell))}\n`;
  if (!files.has(count)) {
    const lines = oneTo(count).map((number) => lineOf(Object.values(shipmentOf(number))));
    files.set(count, lineOf(Object.keys(shipmentOf(0))) + lines.join(''));
  }
  return files.get(count);
}

/** By the first part of the path. Each gets the number that follows it. */
export const LISTS = {
  more: (count) => loading(count, '<button id="end">Load more</button>', 'end.onclick = load; load();'),
  endless: (count) =>
    loading(
      count,
      '<p id="end">More orders follow</p>',
      'new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && load()).observe(end);',
    ),
  batch: (from) => ({
    type: 'application/json',
    body: JSON.stringify(oneTo(BATCH).map((number) => orderOf(from + number))),
  }),
  grid,
  'ag-grid': () => ({
    type: 'text/javascript',
    body: readFileSync(here('node_modules/ag-grid-community/dist/ag-grid-community.min.js')),
  }),
  export: (count) => html(`<a href="/csv/${count}" download="shipments.csv">Export</a>`),
  csv: (count) => ({ type: 'text/csv', body: csvOf(count) }),
};

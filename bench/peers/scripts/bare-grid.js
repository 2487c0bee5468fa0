// Usage: node bare-grid.js PATH
// Reads the rows that are drawn, scrolls the last of them to the top, and waits only until the next one is drawn.
import { writeFileSync } from 'node:fs';
import { chromium } from 'playwright';

const browser = await chromium.launch({ executablePath: process.env.BENCH_BROWSER });
const page = await browser.newPage();
await page.goto(process.env.BENCH_SITE + process.argv[2]);
const count = Number(await page.getByRole('grid').getAttribute('aria-rowcount')) - 1;
const orders = [];
while (orders.length < count) {
  await page.waitForFunction(
    (index) => document.querySelector(`[row-index="${index}"] [col-id]`),
    orders.length,
  );
  const drawn = await page.locator('.ag-row').evaluateAll((rows) => {
    const indexOf = (row) => Number(row.getAttribute('row-index'));
    const cellsOf = (row) => [...row.querySelectorAll('[col-id]')];
    const filled = rows.filter((row) => cellsOf(row).length > 0).sort((a, b) => indexOf(a) - indexOf(b));
    const read = filled.map((row) => [
      indexOf(row),
      Object.fromEntries(cellsOf(row).map((cell) => [cell.getAttribute('col-id'), cell.textContent])),
    ]);
    filled.at(-1).scrollIntoView({ block: 'start' });
    return read;
  });
  for (const [index, order] of drawn) if (index <= orders.length) orders[index] = order;
}
await browser.close();
writeFileSync('orders.json', JSON.stringify(orders));

// Usage: node bare-rows.js fresh|reused
import { readFileSync, writeFileSync } from 'node:fs';
import { chromium } from 'playwright';
import { readItem } from './read-item.js';

const isReused = process.argv[2] === 'reused';
const urls = readFileSync('urls.txt', 'utf8').split('\n');
const browser = await chromium.launch({ executablePath: process.env.BENCH_BROWSER });
const items = [];

async function lane() {
  const kept = isReused && (await browser.newPage());
  for (let url = urls.shift(); url; url = urls.shift()) {
    const page = kept || (await browser.newPage());
    await page.goto(url);
    items.push(await readItem(page));
    if (!kept) await page.close();
  }
}

await Promise.all([lane(), lane()]);
await browser.close();
writeFileSync('items.json', JSON.stringify(items));

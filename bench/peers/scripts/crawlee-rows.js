import { readFileSync, writeFileSync } from 'node:fs';
import { PlaywrightCrawler } from 'crawlee';
import { readItem } from './read-item.js';

const crawler = new PlaywrightCrawler({
  minConcurrency: 2,
  maxConcurrency: 2,
  launchContext: { launchOptions: { executablePath: process.env.BENCH_BROWSER } },
  requestHandler: async ({ page, pushData }) => pushData(await readItem(page)),
});
await crawler.run(readFileSync('urls.txt', 'utf8').split('\n'));
writeFileSync('items.json', JSON.stringify((await crawler.getData()).items));

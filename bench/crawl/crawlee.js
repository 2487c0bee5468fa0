// Crawlee's link following, doing the same job as the spec in run.js.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { PlaywrightCrawler } = createRequire(new URL('../peers/', import.meta.url))('crawlee');
const [start, ...globs] = process.argv.slice(2);

const crawler = new PlaywrightCrawler({
  minConcurrency: 2,
  maxConcurrency: 2,
  launchContext: { launchOptions: { executablePath: process.env.BENCH_BROWSER } },
  async requestHandler({ page, request, pushData, enqueueLinks }) {
    await pushData({ url: request.loadedUrl.replace(/#.*/, ''), title: await page.title() });
    await enqueueLinks(globs.length > 0 ? { globs } : {});
  },
});
await crawler.run([start]);
writeFileSync('pages.json', JSON.stringify((await crawler.getData()).items));

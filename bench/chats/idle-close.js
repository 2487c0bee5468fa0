// Gradio's server closes a connection that has been idle for 5 s. This sends POSTs at about that moment, and counts
// those that Chromium sends again: straight to the server, through the dropping proxy, and over a slow link.
// Usage: node bench/chats/idle-close.js [CHROMIUM]
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { startChat } from './apps.js';
import { startDroppingProxy } from './dropping-proxy.js';
import { DROP_WORD } from './replies.js';

const ROUND_TRIP_MS = 30;

async function startSlowLink(siteUrl) {
  const later = (work) => setTimeout(work, ROUND_TRIP_MS / 2);
  const pass = (from, to) =>
    from
      .on('data', (chunk) => later(() => to.write(chunk)))
      .on('close', () => later(() => to.end()))
      .on('error', () => {});
  const server = createServer({ noDelay: true }, (browser) => {
    const site = connect({ port: new URL(siteUrl).port, host: '127.0.0.1', noDelay: true });
    pass(browser, site);
    pass(site, browser);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}

/** Runs in the page. Each of 50 host names has a connection of its own, and is sent 10 POSTs after a first. */
function postAfterPauses(port) {
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const series = async (_, host) => {
    for (let round = 0; round <= 10; round++) {
      await pause(round === 0 ? host * 100 : 4920 + ((host + 5 * round) % 50) * 2);
      const url = `http://host${host}.localhost:${port}/gradio_api/nothing`;
      await (await fetch(url, { method: 'POST', body: '{}' })).text();
    }
  };
  return Promise.all(Array.from({ length: 50 }, series));
}

/** The port of each request that was started again after it had gone out. */
function resentIn({ constants: { logEventTypes: types }, events }) {
  const [ports, sent, resent] = [new Map(), new Set(), []];
  for (const { type, source, params } of events) {
    if (type === types.URL_REQUEST_START_JOB && params?.url) ports.set(source.id, new URL(params.url).port);
    if (type === types.HTTP_TRANSACTION_READ_HEADERS) sent.add(source.id);
    if (type === types.HTTP_TRANSACTION_RESTART_AFTER_ERROR && sent.has(source.id))
      resent.push(ports.get(source.id));
  }
  return resent;
}

const cwd = mkdtempSync(join(tmpdir(), 'taskrun-idle-close-'));
const site = await startChat('gradio', [], cwd);
const ways = Object.entries({
  direct: site,
  'dropping proxy': await startDroppingProxy(site.url, DROP_WORD),
  [`${ROUND_TRIP_MS} ms round trip`]: await startSlowLink(site.url),
});
const log = join(cwd, 'net-log.json');
const args = ['--disable-web-security', `--log-net-log=${log}`];
const browser = await chromium.launch({ executablePath: process.argv[2], args });
await Promise.all(
  ways.map(async ([, { url }]) => {
    const page = await browser.newPage({ bypassCSP: true });
    await page.goto(`${url}/theme.css`);
    await page.evaluate(postAfterPauses, new URL(url).port);
  }),
);
await browser.close();
await Promise.all(ways.map(([, way]) => way.stop()));

const resent = resentIn(JSON.parse(readFileSync(log, 'utf8')));
for (const [name, { url }] of ways)
  console.log(
    `${name}: ${resent.filter((port) => port === new URL(url).port).length} of 500 were sent again`,
  );
rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });

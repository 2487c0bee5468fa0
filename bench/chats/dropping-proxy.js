// A loopback proxy that drops a connection when a word is about to pass through it to the browser.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A compressed socket would hide the word. */
const COMPRESSION = /^Sec-WebSocket-Extensions:.*\r\n/im;
/** Both apps link to fonts and scripts on other hosts. The browser is told to load none of them. */
const ONLY_OWN_HOST = "Content-Security-Policy: default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:";

const edited = (chunk, from, to) => Buffer.from(chunk.toString('latin1').replace(from, to), 'latin1');

export async function startDroppingProxy(siteUrl, word) {
  const { hostname, port } = new URL(siteUrl);
  const server = createServer({ noDelay: true }, (browser) => {
    const site = connect({ port, host: hostname, noDelay: true });
    browser.on('data', (chunk) => site.write(edited(chunk, COMPRESSION, '')));
    site.on('data', (chunk) => {
      if (chunk.includes(word)) site.destroy();
      else browser.write(edited(chunk, /^HTTP\/1\.1 200 OK\r\n/, `$&${ONLY_OWN_HOST}\r\n`));
    });
    site.on('error', () => {}).on('close', () => browser.end());
    browser.on('error', () => {}).on('close', () => site.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}

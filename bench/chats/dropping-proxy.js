// A loopback proxy that drops a connection when a word is about to pass through it to the browser.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A compressed socket would hide the word. */
const COMPRESSION = /^Sec-WebSocket-Extensions:.*\r\n/im;

const uncompressed = (chunk) => Buffer.from(chunk.toString('latin1').replace(COMPRESSION, ''), 'latin1');

export async function startDroppingProxy(siteUrl, word) {
  const { hostname, port } = new URL(siteUrl);
  const server = createServer({ noDelay: true }, (browser) => {
    const site = connect({ port, host: hostname, noDelay: true });
    browser.on('data', (chunk) => site.write(uncompressed(chunk)));
    site.on('data', (chunk) => {
      if (chunk.includes(word)) site.destroy();
      else browser.write(chunk);
    });
    site.on('error', () => {}).on('close', () => browser.end());
    browser.on('error', () => {}).on('close', () => site.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}

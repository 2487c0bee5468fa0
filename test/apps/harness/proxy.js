// A loopback proxy that lists the HTTP writes to a site, and can refuse one in the site's place.
import { createServer, request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { listen } from './servers.js';

const WRITES = ['POST', 'PUT', 'PATCH', 'DELETE'];

const answer = (status, body) => (response) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

export const REFUSALS = {
  403: answer(403, { message: 'Your role may not do this' }),
  422: answer(422, { message: 'The ledger is closed' }),
  500: answer(500, { message: 'The disk is full' }),
  reset: (response) => response.socket?.resetAndDestroy(),
  'error-in-200': answer(200, { success: false, message: 'The quota is used up' }),
};

/** Ids differ from run to run, so the parts of a path that have a digit become `*`. */
const operationOf = (method, path) => `${method} ${path.replace(/[^/]*\d[^/]*/g, '*')}`;

export async function startProxy(siteUrl) {
  const { hostname: host, port } = new URL(siteUrl);
  const tunnels = new Set();
  let writes = [];
  let refusal;

  function note({ method, url }) {
    const [path] = url.split('?');
    const operation = operationOf(method, path);
    const nth = writes.filter((write) => write.operation === operation).length + 1;
    // Later ones are refused too, since Chromium resends after a reset and an app may retry.
    const isRefused = operation === refusal?.operation && nth >= refusal.nth;
    writes.push({ method, path, operation, nth, isRefused });
    return isRefused;
  }

  // The Host header goes through as it is, so that it agrees with Origin in the site's CSRF check.
  function forward(request, response) {
    const { method, url: path, rawHeaders: headers } = request;
    const onward = httpRequest({ host, port, method, path, headers, agent: false }, (reply) => {
      response.writeHead(reply.statusCode, reply.rawHeaders);
      pipeline(reply, response, () => {});
    });
    onward.on('error', () => response.destroy());
    request.on('error', () => onward.destroy()).pipe(onward);
  }

  function tunnel({ method, url, headers }, browser, head) {
    const site = connect(port, host);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    site.write(`${method} ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    site.write(head);
    tunnels.add(browser);
    pipeline(browser, site, browser, () => tunnels.delete(browser));
  }

  const server = createServer((request, response) => {
    if (!(WRITES.includes(request.method) && note(request))) return forward(request, response);
    const refuse = REFUSALS[refusal.way];
    request.resume().on('end', () => refuse(response));
  });
  const { url, stop } = await listen(server.on('upgrade', tunnel));

  return {
    url,
    /** Starts a new list of writes, which fills as they come. `toRefuse` is `{ operation, nth, way }`. */
    watch(toRefuse) {
      refusal = toRefuse;
      writes = [];
      return writes;
    },
    stop() {
      for (const socket of tunnels) socket.destroy();
      return stop();
    },
  };
}

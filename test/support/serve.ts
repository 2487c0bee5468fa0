import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type WebSocket, WebSocketServer } from 'ws';
import { afterFile } from './cleanup.js';

/** A string that it returns is sent as HTML. Otherwise the response is its own to end, or to leave open. */
type Handler = (request: IncomingMessage, response: ServerResponse, body: string) => unknown;

/** A loopback site. Routes are paths with no query, and `*` takes the rest. `url` has no closing slash. */
export async function serve(
  routes: Record<string, string | Handler>,
  onSocket?: (socket: WebSocket) => unknown,
) {
  const requests: { method: string; path: string; url: string; body: string }[] = [];
  const server = createServer(async (request, response) => {
    const { method = 'GET', url = '/' } = request;
    const path = url.replace(/\?.*/, '');
    if (path === '/favicon.ico') return void response.writeHead(204).end();
    const body = await text(request).catch(() => '');
    requests.push({ method, path, url, body });

    const route = routes[path] ?? routes['*'];
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (route === undefined) return void response.writeHead(404).end('Not found');
    const html = typeof route === 'string' ? route : await route(request, response, body);
    if (typeof html === 'string') response.end(html);
  });
  const sockets = onSocket && new WebSocketServer({ server }).on('connection', onSocket);
  const port = await listen(server);
  const close = () => {
    for (const socket of sockets?.clients ?? []) socket.terminate();
    return new Promise((closed) => server.close(closed).closeAllConnections());
  };
  afterFile(close);
  return { url: `http://127.0.0.1:${port}`, requests, close };
}

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

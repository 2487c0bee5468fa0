import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { EnvironmentError } from '../../core/errors.js';
import { HTTP_KEEP_ALIVE_MS } from '../../core/waits/service.js';
import { inUrl } from './access.js';

export async function listen(app: Hono, host: string, port: number): Promise<{ url: string; close(): void }> {
  // The model client needs Node's own global Request, which cannot copy the adapter's, so it is rebuilt here.
  const handle = ({ url, method, headers, body, signal }: Request, bindings: object) =>
    app.fetch(new Request(url, { method, headers, body, signal, duplex: 'half' } as RequestInit), bindings);
  const server = createServer(getRequestListener(handle, { overrideGlobalObjects: false }));
  server.keepAliveTimeout = HTTP_KEEP_ALIVE_MS;
  await once(server.listen(port, host), 'listening').catch(({ code }) => {
    const why = code === 'EADDRINUSE' ? 'the port is in use' : code;
    throw new EnvironmentError(
      `Cannot listen on ${inUrl(host)}:${port}: ${why}. Choose another --port or --host.`,
    );
  });
  return {
    url: `http://${inUrl(host)}:${(server.address() as AddressInfo).port}`,
    close: () => server.close(),
  };
}

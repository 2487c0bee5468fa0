import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { EnvironmentError } from '../../core/errors.js';
import { inUrl } from './gate.js';

export async function listen(app: Hono, host: string, port: number): Promise<{ url: string; close(): void }> {
  // The model's client uses the global Request too. So it stays Node's own, which cannot copy the adapter's.
  const answer = ({ url, method, headers, body, signal }: Request, bindings: object) =>
    app.fetch(new Request(url, { method, headers, body, signal, duplex: 'half' } as RequestInit), bindings);
  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  // Longer than clients keep a connection, so that none sends a step down one that is closing.
  server.keepAliveTimeout = 120_000;
  await once(server.listen(port, host), 'listening').catch(({ code }) => {
    const why = code === 'EADDRINUSE' ? 'something else does' : code;
    throw new EnvironmentError(
      `Cannot listen on ${inUrl(host)}:${port}: ${why}. Choose another --port or --host.`,
    );
  });
  return {
    url: `http://${inUrl(host)}:${(server.address() as AddressInfo).port}`,
    close: () => server.close(),
  };
}

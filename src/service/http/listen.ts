import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { EnvironmentError } from '../../core/errors.js';
import { inUrl } from './gate.js';

export async function listen(app: Hono, host: string, port: number): Promise<{ url: string; close(): void }> {
  // The model's client uses the global Request and Response too.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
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

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { chatRoutes } from './chat/index.js';
import { expenseRoutes } from './expenses.js';
import { fileRoutes, page } from './files.js';
import { flightRoutes } from './flights.js';
import { router } from './router.js';
import { shopRoutes } from './shop.js';
import { staffRoutes } from './staff.js';

interface DemoSite {
  url: string;
  close(): void;
}

/** Serves the demo site on loopback. Port 0 takes any free one. */
export async function startDemoSite(port: number): Promise<DemoSite> {
  const server = createServer(
    router({
      'GET /': page('home', 'Home'),
      ...shopRoutes,
      ...staffRoutes,
      ...expenseRoutes,
      ...flightRoutes,
      ...chatRoutes(() => url),
      ...fileRoutes,
    }),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    close: () => server.close().closeAllConnections(),
  };
}

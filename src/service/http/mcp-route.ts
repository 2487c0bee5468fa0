import type { Hono } from 'hono';
import { checkPackagesFor } from '../../run/optional-packages.js';
import type { CallContext } from '../operations/operation.js';
import type { Service } from '../service.js';

/** MCP is loaded at its first request, so the rest of the service works without its package. */
export function addMcp(
  app: Hono,
  service: Service,
  reportsFor: (request?: Request) => CallContext['reportOf'],
): void {
  let loading: Promise<{ fetch(request: Request): Promise<Response> }> | undefined;
  app.all('/mcp', async (c) => {
    if (!loading) checkPackagesFor('MCP');
    loading ??= import('../mcp.js').then(({ httpHandler }) => httpHandler(service, reportsFor));
    return (await loading).fetch(c.req.raw);
  });
}

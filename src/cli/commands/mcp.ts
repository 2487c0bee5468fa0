import { finished } from 'node:stream/promises';
import { type CommandDefinition, EXIT } from '../command.js';
import {
  FOLDER_ARGUMENT,
  SERVICE_OPTIONS,
  type ServiceFlags,
  startService,
  untilInterrupted,
} from '../service-options.js';

export const mcpCommand: CommandDefinition<ServiceFlags> = {
  name: 'mcp',
  description: 'offer pages and specs to an agent, as an MCP server on stdio',
  argument: FOLDER_ARGUMENT,
  options: SERVICE_OPTIONS,
  async action([folder = '.'], flags) {
    (await import('../../run/optional-packages.js')).checkPackagesFor('MCP');
    const [service, { serveOnStdio }] = await Promise.all([
      startService(folder, flags),
      import('../../service/mcp.js'),
    ]);
    const interrupted = untilInterrupted();
    const connection = serveOnStdio(service);
    await Promise.race([interrupted, finished(process.stdin, { writable: false }).catch(() => {})]);
    await service.close();
    await connection.close();
    return EXIT.ok;
  },
};

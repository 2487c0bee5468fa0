import { finished } from 'node:stream/promises';
import type { CommandDefinition } from '../command.js';
import { EXIT } from '../exit-codes.js';
import {
  aborted,
  FOLDER_ARGUMENT,
  SERVICE_OPTIONS,
  type ServiceFlags,
  startService,
} from '../service-options.js';
import { interruptSignal } from '../terminal.js';

export const mcpCommand: CommandDefinition<ServiceFlags> = {
  name: 'mcp',
  description: 'offer pages and specs to an agent, as an MCP server on stdio',
  argument: FOLDER_ARGUMENT,
  options: SERVICE_OPTIONS,
  async action([folder = '.'], flags) {
    const [service, { mcpServer }, { serveStdio }] = await Promise.all([
      startService(folder, flags),
      import('../../service/mcp.js'),
      import('@modelcontextprotocol/server/stdio'),
    ]);
    const signal = interruptSignal('Closing the pages and ending the runs.');
    const connection = serveStdio(() => mcpServer(service));
    await Promise.race([aborted(signal), finished(process.stdin, { writable: false }).catch(() => {})]);
    await service.close();
    await connection.close();
    return EXIT.ok;
  },
};

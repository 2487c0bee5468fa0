import { InvalidArgumentError, Option } from 'commander';
import { type CommandDefinition, EXIT } from '../command.js';
import {
  FOLDER_ARGUMENT,
  SERVICE_OPTIONS,
  type ServiceFlags,
  startService,
  untilInterrupted,
} from '../service-options.js';

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError('Write a number up to 65535, or 0 for any free port.');
}

function readUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Write a whole address, as in http://host.docker.internal:7300.');
}

function readHost(text: string): string {
  // Node treats a blank host as all addresses.
  if (text.trim() !== '') return text;
  throw new InvalidArgumentError('Write an address, such as 0.0.0.0 for all of them.');
}

export const serveCommand: CommandDefinition<
  ServiceFlags & { port: number; host: string; publicUrl?: string }
> = {
  name: 'serve',
  description: 'offer pages and specs over HTTP and MCP',
  argument: FOLDER_ARGUMENT,
  options: [
    new Option('--port <n>', 'the port; 0 takes any free one').argParser(readPort).default(7300),
    new Option('--host <address>', 'where to listen').argParser(readHost).default('127.0.0.1'),
    new Option(
      '--public-url <url>',
      'the address under which callers reach it, if that is another',
    ).argParser(readUrl),
    ...SERVICE_OPTIONS,
  ],
  async action([folder = '.'], { port, host, publicUrl, ...flags }) {
    const [service, { appFor }, { listen }, { tokenFor }] = await Promise.all([
      startService(folder, flags),
      import('../../service/http/app.js'),
      import('../../service/http/listen.js'),
      import('../../service/http/access.js'),
    ]);
    const { token, file } = await tokenFor(service.settings);
    const server = await listen(appFor(service, { token, host, publicUrl }), host, port);
    const interrupted = untilInterrupted();
    console.log(
      `Serving ${service.folder.dir} at ${server.url}\nThe bearer token is in ${file ?? 'TASKRUN_TOKEN'}`,
    );
    await interrupted;
    server.close();
    await service.close();
    return EXIT.ok;
  },
};

import { Command, CommanderError } from 'commander';
import { messageOf } from '../../core/errors.js';
import { isRecord, type JsonObject } from '../../core/json.js';
import { DEFAULT_LIMITS } from '../../service/limits.js';
import { EXIT } from '../command.js';
import { SERVICE_OPTIONS, type ServiceFlags } from '../service-options.js';
import { Client, ServiceUnreachable } from './client.js';
import { errorResponse, PAGE_COMMANDS } from './commands.js';

const DEFAULTS: ServiceFlags = {
  maxPages: DEFAULT_LIMITS.pages,
  maxRuns: DEFAULT_LIMITS.runs,
  idle: DEFAULT_LIMITS.idle,
};

const EXIT_CODES: Record<string, number> = {
  BAD_REQUEST: EXIT.usage,
  INVALID_SPEC: EXIT.usage,
  DAEMON_UNREACHABLE: EXIT.error,
  UNAVAILABLE: EXIT.error,
  INTERNAL: EXIT.error,
};

async function statusOf(client?: Client): Promise<JsonObject> {
  return { ok: true, running: client !== undefined, ...(await client?.call('GET', '/status')) };
}

/** Undefined when only the help was asked for. */
async function responseTo(args: string[]): Promise<JsonObject | undefined> {
  let response: JsonObject | undefined;
  const program = new Command('taskrun browser')
    .description('Drives pages that stay open between commands. Each command prints one JSON object.')
    .configureOutput({ writeErr() {} })
    .exitOverride();
  const add = (usage: string, description: string, work: (command: Command) => Promise<JsonObject>) => {
    const command = program.command(usage).description(description);
    return command.action(async () => {
      response = await work(command);
    });
  };

  for (const { usage, description, options = [], send } of PAGE_COMMANDS) {
    const command = add(usage, description, async (own) =>
      send(await Client.findOrStart(DEFAULTS), own.args, own.opts()),
    );
    for (const option of options) command.addOption(option);
  }
  const start = add('start', 'start the service, which other commands do by themselves', async (own) => {
    const client = await Client.findOrStart(own.opts());
    return { ...(await statusOf(client)), started: client.isNew };
  });
  for (const option of SERVICE_OPTIONS) start.addOption(option);
  add('status', 'say whether the service is running', async () => statusOf(await Client.find()));
  add('stop', 'close every page and end the service', async () => {
    const client = await Client.find();
    return { ok: true, ...(await client?.call('POST', '/stop')), stopped: client !== undefined };
  });

  await program.parseAsync(args, { from: 'user' });
  return response;
}

function responseForError(error: unknown): JsonObject | undefined {
  if (error instanceof ServiceUnreachable) return errorResponse('DAEMON_UNREACHABLE', error.message);
  if (!(error instanceof CommanderError)) return errorResponse('UNAVAILABLE', messageOf(error));
  if (error.exitCode === 0) return undefined;
  const mistake =
    error.code === 'commander.help' ? 'Name a command' : error.message.replace(/^error: |\.$/g, '');
  return errorResponse('BAD_REQUEST', `${mistake}. See \`taskrun browser --help\`.`);
}

export async function runBrowserCommand(args: string[]): Promise<number> {
  const response = await responseTo(args).catch(responseForError);
  if (response) console.log(JSON.stringify(response));
  return isRecord(response?.error) ? (EXIT_CODES[String(response.error.code)] ?? EXIT.failed) : EXIT.ok;
}

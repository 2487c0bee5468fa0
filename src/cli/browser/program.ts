import { Command, CommanderError } from 'commander';
import { messageOf } from '../../core/errors.js';
import { isRecord, type JsonObject } from '../../core/json.js';
import { DEFAULT_LIMITS } from '../../service/limits.js';
import { EXIT } from '../exit-codes.js';
import { SERVICE_OPTIONS, type ServiceFlags } from '../service-options.js';
import { Client, Unreachable } from './client.js';
import { PAGE_COMMANDS, refusal } from './commands.js';

const DEFAULTS: ServiceFlags = {
  maxPages: DEFAULT_LIMITS.pages,
  maxRuns: DEFAULT_LIMITS.runs,
  idle: DEFAULT_LIMITS.idle,
};

const EXIT_CODES: Record<string, number> = {
  BAD_REQUEST: EXIT.usage,
  INVALID_SPEC: EXIT.usage,
  DAEMON_UNREACHABLE: EXIT.trouble,
  UNAVAILABLE: EXIT.trouble,
  INTERNAL: EXIT.trouble,
};

async function statusOf(client?: Client): Promise<JsonObject> {
  return { ok: true, running: client !== undefined, ...(await client?.ask('GET', '/status')) };
}

/** Undefined when only the help was asked for. */
async function answerTo(args: string[]): Promise<JsonObject | undefined> {
  let answer: JsonObject | undefined;
  const program = new Command('taskrun browser')
    .description('Drives pages that stay open between commands. Each answer is one JSON object.')
    .configureOutput({ writeErr() {} })
    .exitOverride();
  const add = (usage: string, description: string, work: (command: Command) => Promise<JsonObject>) => {
    const command = program.command(usage).description(description);
    return command.action(async () => {
      answer = await work(command);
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
    return { ok: true, ...(await client?.ask('POST', '/stop')), stopped: client !== undefined };
  });

  await program.parseAsync(args, { from: 'user' });
  return answer;
}

function explain(error: unknown): JsonObject | undefined {
  if (error instanceof Unreachable) return refusal('DAEMON_UNREACHABLE', error.message);
  if (!(error instanceof CommanderError)) return refusal('UNAVAILABLE', messageOf(error));
  if (error.exitCode === 0) return undefined;
  const mistake =
    error.code === 'commander.help' ? 'Name a command' : error.message.replace(/^error: |\.$/g, '');
  return refusal('BAD_REQUEST', `${mistake}. See \`taskrun browser --help\`.`);
}

export async function runBrowserCommand(args: string[]): Promise<number> {
  const answer = await answerTo(args).catch(explain);
  if (answer) console.log(JSON.stringify(answer));
  return isRecord(answer?.error) ? (EXIT_CODES[String(answer.error.code)] ?? EXIT.failed) : EXIT.ok;
}

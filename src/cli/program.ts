import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Command, CommanderError } from 'commander';
import { MANIFEST } from '../core/package.js';
import { type CommandDefinition, EXIT } from './command.js';
import { auditCommand } from './commands/audit.js';
import { browserCommand } from './commands/browser.js';
import { cleanCommand } from './commands/clean.js';
import { debugCommand } from './commands/debug.js';
import { demoCommand } from './commands/demo.js';
import { doCommand } from './commands/do.js';
import { doctorCommand } from './commands/doctor.js';
import { healCommand } from './commands/heal.js';
import { initCommand } from './commands/init.js';
import { installCommand } from './commands/install.js';
import { loginCommand } from './commands/login.js';
import { mcpCommand } from './commands/mcp.js';
import { mergeCommand } from './commands/merge.js';
import { planCommand } from './commands/plan.js';
import { recheckCommand } from './commands/recheck.js';
import { importCommand, recordCommand } from './commands/record.js';
import { reportCommand } from './commands/report.js';
import { runCommand } from './commands/run.js';
import { serveCommand } from './commands/serve.js';
import { validateCommand } from './commands/validate.js';
import { workerCommand } from './commands/worker.js';

const COMMANDS: CommandDefinition[] = [
  runCommand,
  recordCommand,
  importCommand,
  debugCommand,
  validateCommand,
  planCommand,
  auditCommand,
  recheckCommand,
  healCommand,
  doCommand,
  loginCommand,
  initCommand,
  demoCommand,
  doctorCommand,
  installCommand,
  reportCommand,
  mergeCommand,
  cleanCommand,
  workerCommand,
  serveCommand,
  mcpCommand,
  browserCommand,
];

const EXAMPLES = `
Examples:
  taskrun demo                   see it work, with no key and no network
  taskrun specs --tag smoke      run some specs; \`taskrun help run\` lists the options

Exit codes: 0 all passed, 1 a task failed, 2 bad spec or usage, 3 could not be judged, 130 interrupted`;

/** Runs a command line, and returns its exit code. */
export async function runProgram(args: string[], onCommand: (name: string) => void): Promise<number> {
  const [first, ...rest] = args[0] === 'help' ? [...args.slice(1), '--help'] : args;
  const own = COMMANDS.find(({ name, parsesItself }) => parsesItself && name === first);
  if (own) {
    onCommand(own.name);
    return own.action(rest, undefined as never);
  }

  let code: number = EXIT.ok;
  const errors: string[] = [];
  const program = new Command('taskrun')
    .description(MANIFEST.description)
    .usage('[command] [files...] [options]')
    .version(MANIFEST.version)
    .addHelpText('after', EXAMPLES)
    .configureOutput({
      outputError: (text) =>
        errors.push(text.replace('unknown command', 'no command, file or folder is called')),
    })
    .exitOverride();

  for (const { name, description, argument, options = [], action } of COMMANDS) {
    const command = program.command(name, { isDefault: name === 'run' && mayBeRun(args) });
    if (argument) command.addArgument(argument);
    for (const option of options) command.addOption(option);
    command.description(description).action(async () => {
      onCommand(name);
      code = await action(command.args, command.opts() as never);
    });
  }

  try {
    await program.parseAsync(args, { from: 'user' });
    return code;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return EXIT.ok;
    // A misspelt option is quoted with its value, which may be a URL with a password.
    const { maskMessage } = await import('../run/secrets/mask-error.js');
    process.stderr.write(maskMessage(errors.join('')));
    await withdrawReportsOf(args, error.message);
    return EXIT.usage;
  }
}

/** A run with an invalid command line must not leave the previous run's reports in place. */
async function withdrawReportsOf(args: string[], why: string): Promise<void> {
  const { options = [] } = COMMANDS.find(({ name }) => name === args[0]) ?? runCommand;
  const text = { type: 'string' } as const;
  const places = { junit: text, out: text, config: text, profile: text };
  const { values, positionals } = parseArgs({ args, options: places, strict: false });
  const given = Object.entries(values).filter(([name, value]) => name in places && typeof value === 'string');
  // With neither a file nor an option, it is a misspelt command.
  const isRun = positionals.some(existsSync) || given.length > 0;
  if (!isRun || 'dry-run' in values || !options.some((option) => option.name() === 'junit')) return;
  const { clearStaleReports } = await import('../run/stale-reports.js');
  await clearStaleReports({ ...Object.fromEntries(given), files: positionals.filter(existsSync) }, why);
}

/** A plain word that is not a file is a misspelt command. Commander then suggests the right one. */
function mayBeRun([first]: string[]): boolean {
  return first !== undefined && (!/^[a-z]+$/i.test(first) || existsSync(first));
}

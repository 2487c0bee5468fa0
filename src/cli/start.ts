// The entry of the command's bundle.
import { EnvironmentError, messageOf, UsageError } from '../core/errors.js';
import { EXIT } from './command.js';
import { runProgram } from './program.js';

let outputError: Error | undefined;

/** Runs the process's command line, and exits. `onCommand` gets the name of the subcommand as it begins. */
export async function start(onCommand: (name: string) => void): Promise<never> {
  // A closed pipe, as after `| head`, must not stop a run.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') outputError ??= error;
  });
  process.stderr.on('error', () => {});
  process.on('uncaughtException', async (error) => exit(await reportError(error)));

  return exit(await runProgram(process.argv.slice(2), onCommand).catch(reportError));
}

/** Exits once the output is flushed, so that an open handle cannot keep the process alive. */
async function exit(code: number): Promise<never> {
  await flush(process.stdout);
  const outputCode = outputError ? await reportError(outputError) : EXIT.ok;
  await flush(process.stderr);
  process.exit(code || outputCode);
}

function flush(stream: NodeJS.WriteStream): Promise<void> {
  // The stream reports a failed write a tick after it calls back.
  return new Promise((resolve) => stream.write('', () => setImmediate(resolve)));
}

/** Prints the error, and returns its exit code. */
async function reportError(thrown: unknown): Promise<number> {
  const error = (await import('../run/secrets/mask-error.js')).maskError(thrown);
  console.error(await describe(error));
  if (process.env.TASKRUN_DEBUG) console.error(error);
  return error instanceof UsageError ? EXIT.usage : EXIT.error;
}

async function describe(error: unknown): Promise<string> {
  if (error instanceof UsageError) {
    const { formatProblems } = await import('../report/index.js');
    return formatProblems(error.problems);
  }
  const fromSystem = error instanceof Error && 'syscall' in error;
  if (fromSystem || error instanceof EnvironmentError) return error.message;
  return `Unexpected error: ${messageOf(error)}\nThis is a bug in taskrun. Set TASKRUN_DEBUG=1 to see where it happened.`;
}

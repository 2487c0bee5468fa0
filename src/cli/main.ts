#!/usr/bin/env node
import modules from 'node:module';
import { EXIT } from './exit-codes.js';
import { explain } from './explain.js';
import { runProgram } from './program.js';

// Node 22 and later keep what they have compiled, which is most of the time that Playwright takes to load.
(modules as { enableCompileCache?(): void }).enableCompileCache?.();

let outputTrouble: Error | undefined;

// Output that nobody takes, as after `| head`, must not cut a run short.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') outputTrouble ??= error;
});
process.stderr.on('error', () => {});
process.on('uncaughtException', async (error) => exit(await explain(error)));

await exit(await runProgram(process.argv.slice(2)).catch(explain));

/** Ends the process once its output is out, so that nothing left open can make it hang. */
async function exit(code: number): Promise<never> {
  await flush(process.stdout);
  const outputCode = outputTrouble ? await explain(outputTrouble) : EXIT.ok;
  await flush(process.stderr);
  process.exit(code || outputCode);
}

function flush(stream: NodeJS.WriteStream): Promise<void> {
  // The stream reports a failed write a tick after it calls back.
  return new Promise((resolve) => stream.write('', () => setImmediate(resolve)));
}

import { DUPLICATE_CTRL_C_MS } from '../core/waits/service.js';
import type { RunOptions } from '../index.js';
import { EXIT } from './command.js';

/** Shows a run on the console, and lets Ctrl-C stop it. */
export async function terminalControls(): Promise<RunOptions> {
  const signal = interruptSignal('Stopping and writing the reports.');
  const { consoleReporter } = await import('../report/index.js');
  const { waitLog } = await import('../report/wait-log.js');
  const output = { stream: process.stdout, env: process.env };
  return { signal, reporters: (dir) => [consoleReporter({ dir, ...output }), waitLog(output)] };
}

/** Aborts at the first Ctrl-C or termination signal. The second one exits immediately. */
export function interruptSignal(doing: string): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  const onSignal = () => {
    if (!controller.signal.aborted) {
      firstAt = Date.now();
      console.error(`\n${doing} Press Ctrl-C again to quit at once.`);
      controller.abort();
    } else if (Date.now() - firstAt > DUPLICATE_CTRL_C_MS) {
      // Playwright and the config's server each kill their processes on 'exit'.
      process.exit(EXIT.interrupted);
    }
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, onSignal);
  return controller.signal;
}

// Puts servers on loopback. Each gives its `url`, with no closing slash, and `stop`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { freePort } from '../../support/free-port.js';

const START_MS = 90_000;

/** For a server in this process. */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const stop = () => new Promise((closed) => server.close(closed).closeAllConnections());
  return { url: `http://127.0.0.1:${port}`, port, stop };
}

/** For a program. `commandFor` takes a free port, and the server is ready when the path `ready` answers. */
export async function launch(commandFor, { cwd, ready }) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const [program, ...args] = commandFor(port);
  const child = spawn(program, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  const keep = (text) => {
    output = (output + text).slice(-4000);
  };
  child.stdout.on('data', keep);
  child.stderr.on('data', keep);
  child.on('error', keep);

  // Its data is thrown away, so there is nothing to shut down gently for.
  const kill = () => child.kill('SIGKILL');
  process.on('exit', kill);
  const ended = new Promise((closed) => child.on('close', closed)).then(() => process.off('exit', kill));
  const stop = async () => {
    kill();
    await ended;
  };

  const deadline = AbortSignal.timeout(START_MS);
  while (!(await answers(url + ready, deadline))) {
    if (child.exitCode !== null || child.signalCode !== null || deadline.aborted) {
      await stop();
      throw new Error(`${[program, ...args].join(' ')} did not start.\n${output}`);
    }
    await delay(100);
  }
  return { url, stop };
}

function answers(url, signal) {
  return fetch(url, { signal }).then(
    ({ ok }) => ok,
    () => false,
  );
}

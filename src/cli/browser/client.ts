import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { raced, TIMED_OUT } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { builtFile } from '../../core/package.js';
import { LONGEST_DURATION } from '../../core/values/duration.js';
import {
  DAEMON_LOCK_POLL_MS,
  DAEMON_START_TIMEOUT_MS,
  DAEMON_STATUS_TIMEOUT_MS,
} from '../../core/waits/service.js';
import type { ServiceFlags } from '../service-options.js';
import { readState, STATE_FILE, type State } from './state.js';

export class ServiceUnreachable extends Error {}

/** The folder's background service. */
export class Client {
  private constructor(
    private readonly state: State,
    readonly isNew = false,
  ) {}

  /** The running service, if there is one. */
  static async find(): Promise<Client | undefined> {
    const state = readState();
    if (!state) return undefined;
    const client = new Client(state);
    const probe = client.call('GET', '/status').catch(() => undefined);
    const status = await raced(probe, DAEMON_STATUS_TIMEOUT_MS);
    if (status === TIMED_OUT)
      throw new ServiceUnreachable(
        `The service, process ${state.pid}, does not respond. Stop it, or delete ${STATE_FILE}, and try again.`,
      );
    // A killed service leaves its state file, and another process may now have its port.
    return status?.pid === state.pid ? client : undefined;
  }

  /** If several commands race, one starts the service and the others wait for it. */
  static async findOrStart(flags: ServiceFlags): Promise<Client> {
    const running = await Client.find();
    if (running) return running;
    const { lock } = await import('proper-lockfile');
    mkdirSync(dirname(STATE_FILE), { recursive: true, mode: 0o700 });
    const attempts = DAEMON_START_TIMEOUT_MS / DAEMON_LOCK_POLL_MS;
    const retries = { retries: attempts, factor: 1, minTimeout: DAEMON_LOCK_POLL_MS };
    const release = await lock(STATE_FILE, { realpath: false, retries, onCompromised() {} }).catch(
      (error) => {
        throw new ServiceUnreachable(`The service could not be started: ${messageOf(error)}.`);
      },
    );
    try {
      return (await Client.find()) ?? new Client(await start(flags), true);
    } finally {
      await release().catch(() => {});
    }
  }

  async call(method: string, path: string, args: object = {}): Promise<JsonObject> {
    const given = Object.entries(args).filter(([, value]) => value !== undefined);
    const bytes = await (method === 'POST'
      ? this.send(method, path, JSON.stringify(args))
      : this.send(method, `${path}?${new URLSearchParams(given)}`));
    return JSON.parse(bytes.toString());
  }

  /** Never retries, because an interrupted request may already have acted. */
  async send(method: string, path: string, body?: string): Promise<Buffer> {
    const { url, token } = this.state;
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const signal = AbortSignal.timeout(LONGEST_DURATION);
    try {
      const sent = request(url, { path, method, headers, signal, agent: false }).on('error', () => {});
      const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage];
      return await buffer(response);
    } catch (error) {
      throw new ServiceUnreachable(
        `The connection to the service was lost (${messageOf(error)}), and its pages are gone. The command may or may not have run.`,
      );
    }
  }
}

async function start(flags: ServiceFlags): Promise<State> {
  const child = fork(builtFile('cli/browser/daemon.js'), [JSON.stringify(flags)], {
    detached: true,
    stdio: 'ignore',
    execArgv: [],
  });
  const ended = once(child, 'exit').then(() => [{ error: 'it ended at once' }]);
  const message = await raced(Promise.race([once(child, 'message'), ended]), DAEMON_START_TIMEOUT_MS);
  const error = message === TIMED_OUT ? 'it took too long' : message[0].error;
  const state = readState();
  if (error || !state) {
    child.kill();
    throw new ServiceUnreachable(`The service could not be started: ${error ?? `${STATE_FILE} is gone`}`);
  }
  child.disconnect();
  child.unref();
  return state;
}

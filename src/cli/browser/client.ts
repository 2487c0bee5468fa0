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
import type { ServiceFlags } from '../service-options.js';
import { readState, STATE_FILE, type State } from './state.js';

const PROBE_MS = 10_000;
const START_MS = 60_000;
const LOCK_POLL_MS = 100;

export class Unreachable extends Error {}

/** The folder's background service. */
export class Client {
  private constructor(
    private readonly state: State,
    readonly isNew = false,
  ) {}

  /** The one that is running, if one is. */
  static async find(): Promise<Client | undefined> {
    const state = readState();
    if (!state) return undefined;
    const client = new Client(state);
    const probe = client.ask('GET', '/status').catch(() => undefined);
    const status = await raced(probe, PROBE_MS);
    if (status === TIMED_OUT)
      throw new Unreachable(
        `The service, process ${state.pid}, does not answer. End it, or delete ${STATE_FILE}, and try again.`,
      );
    // One that was killed leaves its file, and its port to others.
    return status?.pid === state.pid ? client : undefined;
  }

  /** Of commands that race, one starts it and the others wait for that one. */
  static async findOrStart(flags: ServiceFlags): Promise<Client> {
    const running = await Client.find();
    if (running) return running;
    const { lock } = await import('proper-lockfile');
    mkdirSync(dirname(STATE_FILE), { recursive: true, mode: 0o700 });
    const retries = { retries: START_MS / LOCK_POLL_MS, factor: 1, minTimeout: LOCK_POLL_MS };
    const release = await lock(STATE_FILE, { realpath: false, retries, onCompromised() {} }).catch(
      (error) => {
        throw new Unreachable(`The service could not be started: ${messageOf(error)}.`);
      },
    );
    try {
      return (await Client.find()) ?? new Client(await start(flags), true);
    } finally {
      await release().catch(() => {});
    }
  }

  async ask(method: string, path: string, args: object = {}): Promise<JsonObject> {
    const given = Object.entries(args).filter(([, value]) => value !== undefined);
    const bytes = await (method === 'POST'
      ? this.send(method, path, JSON.stringify(args))
      : this.send(method, `${path}?${new URLSearchParams(given)}`));
    return JSON.parse(bytes.toString());
  }

  /** Never sent twice: a request that broke off may have acted. */
  async send(method: string, path: string, body?: string): Promise<Buffer> {
    const { url, token } = this.state;
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const signal = AbortSignal.timeout(LONGEST_DURATION);
    try {
      const sent = request(url, { path, method, headers, signal, agent: false }).end(body);
      const [response] = (await once(
        sent.on('error', () => {}),
        'response',
      )) as [IncomingMessage];
      return await buffer(response);
    } catch (error) {
      throw new Unreachable(
        `The service went away (${messageOf(error)}), and its pages with it. The command may or may not have been carried out.`,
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
  const ended = once(child, 'exit').then(() => [{ trouble: 'it ended at once' }]);
  const told = await raced(Promise.race([once(child, 'message'), ended]), START_MS);
  const trouble = told === TIMED_OUT ? 'it took too long' : told[0].trouble;
  const state = readState();
  if (trouble || !state) {
    child.kill();
    throw new Unreachable(`The service could not be started: ${trouble ?? `${STATE_FILE} is gone`}`);
  }
  child.disconnect();
  child.unref();
  return state;
}

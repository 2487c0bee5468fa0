import { type ChildProcess, spawn } from 'node:child_process';
import http from 'node:http';
import https from 'node:https';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { EnvironmentError, messageOf } from '../core/errors.js';
import { builtFile } from '../core/package.js';
import type { ServerSettings, Settings } from '../core/settings.js';
import { formatDuration } from '../core/values/duration.js';
import { GRACE_MS, signalGroup } from './process-group.js';

const POLL_MS = 50;
const REUSE_PROBE_MS = 5000;
const KEPT_OUTPUT = 4000;

export interface RunningServer {
  stop(): Promise<void>;
}

/**
 * Starts the site under test, unless something already answers at its address.
 * Once `signal` aborts it stops waiting and returns, so that the caller ends the run in its usual way.
 */
export async function startServer(
  settings: ServerSettings,
  env: Settings['env'],
  signal?: AbortSignal,
): Promise<RunningServer> {
  const { command, url, timeout } = settings;
  if (!(await troubleAt(url, REUSE_PROBE_MS, signal)) || signal?.aborted) return { stop: async () => {} };

  const server = new ServerProcess(settings, env);
  const deadline = Date.now() + timeout;
  while (!signal?.aborted) {
    const trouble = await troubleAt(url, Math.max(deadline - Date.now(), POLL_MS), signal);
    if (!trouble) break;
    const failure =
      server.ending ?? (Date.now() >= deadline && `was still not ready after ${formatDuration(timeout)}`);
    if (failure) {
      await server.stop();
      throw new EnvironmentError(
        `The server \`${command}\` ${failure}. ${url} gave: ${trouble}.\n${server.describeOutput()}`,
      );
    }
    await delay(POLL_MS);
  }
  return server;
}

/** Why the address does not count as up. A 5xx is what a server that is still warming up says. */
function troubleAt(url: string, ms: number, signal?: AbortSignal): Promise<string | undefined> {
  return new Promise((resolve) => {
    // Nothing is sent or read here, and development servers often sign their own certificates.
    const options = { agent: false, timeout: ms, signal, rejectUnauthorized: false };
    const request = (/^https:/i.test(url) ? https : http).get(url, options, ({ statusCode = 0 }) => {
      resolve(statusCode < 500 ? undefined : `HTTP ${statusCode}`);
      request.destroy();
    });
    request.on('timeout', () => request.destroy(new Error('no answer')));
    request.on('error', (error: NodeJS.ErrnoException) => resolve(error.code ?? error.message));
  });
}

/** A shell command with everything that it starts. */
class ServerProcess implements RunningServer {
  /** How it came to an end, once it has. */
  ending?: string;
  private output = '';
  private readonly child: ChildProcess;
  private readonly guard?: ChildProcess;
  private readonly closed: Promise<void>;
  private readonly killNow = () => this.kill('SIGKILL');

  constructor({ command, cwd }: ServerSettings, env: Settings['env']) {
    // Its own process group lets one signal reach the whole tree.
    const detached = process.platform !== 'win32';
    // Standard input stays open, because some development servers quit when it closes.
    this.child = spawn(command, { cwd, env, shell: true, detached, windowsHide: true });
    if (this.child.pid !== undefined) this.guard = guardOver(this.child.pid);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        const all = this.output + text;
        // What the cut leaves of a secret is found by its mark.
        this.output = all.length > KEPT_OUTPUT ? `…${all.slice(-KEPT_OUTPUT)}` : all;
      });
    }
    this.child.on('error', (error) => {
      this.ending = `could not start (${messageOf(error)})`;
    });
    // A command such as `docker compose up -d` ends well, and its server answers later.
    this.child.on('exit', (code, signal) => {
      if (code !== 0) this.ending = `ended with ${signal ?? `exit code ${code}`} before it was ready`;
    });
    this.closed = new Promise((resolve) => this.child.on('close', () => resolve()));
    process.on('exit', this.killNow);
  }

  async stop(): Promise<void> {
    this.kill('SIGTERM');
    await Promise.race([this.closed, delay(GRACE_MS, undefined, { ref: false })]);
    this.killNow();
    this.guard?.kill('SIGKILL');
    process.off('exit', this.killNow);
    for (const stream of this.child.stdio) stream?.destroy();
  }

  describeOutput(): string {
    const text = stripVTControlCharacters(this.output).trim();
    return text ? `Its last output:\n${text.replace(/^/gm, '  ')}` : 'It printed nothing.';
  }

  private kill(signal: NodeJS.Signals): void {
    const { pid, exitCode } = this.child;
    // Windows has no groups, and soon gives an ended process's number to another.
    if (pid !== undefined && (process.platform !== 'win32' || exitCode === null)) signalGroup(pid, signal);
  }
}

/** Stops the server if this process is killed. It is detached, so that it is not killed as well. */
function guardOver(pid: number): ChildProcess {
  return spawn(process.execPath, [builtFile('run/server-guard.js'), String(pid)], {
    env: { ...process.env, NODE_OPTIONS: '' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  }).on('error', () => {});
}

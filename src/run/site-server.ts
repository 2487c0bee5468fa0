import { type ChildProcess, spawn } from 'node:child_process';
import http from 'node:http';
import https from 'node:https';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { EnvironmentError, messageOf } from '../core/errors.js';
import { builtFile } from '../core/package.js';
import type { ServerSettings, Settings } from '../core/settings.js';
import { formatDuration } from '../core/values/duration.js';
import { SERVER_POLL_MS, SERVER_REUSE_PROBE_MS, SERVER_STOP_MS } from '../core/waits/run.js';
import { signalGroup } from './process-group.js';

const KEPT_OUTPUT = 4000;

export interface RunningServer {
  stop(): Promise<void>;
}

/**
 * Starts the site under test, unless something already responds at its URL. When `signal` aborts it stops waiting and
 * returns, so that the caller ends the run in the usual way.
 */
export async function startServer(
  settings: ServerSettings,
  env: Settings['env'],
  signal?: AbortSignal,
): Promise<RunningServer> {
  const { command, url, timeout } = settings;
  if (!(await probe(url, SERVER_REUSE_PROBE_MS, signal)) || signal?.aborted) return { stop: async () => {} };

  const server = new ServerProcess(settings, env);
  const deadline = Date.now() + timeout;
  while (!signal?.aborted) {
    const problem = await probe(url, Math.max(deadline - Date.now(), SERVER_POLL_MS), signal);
    if (!problem) break;
    const failure =
      server.failure ?? (Date.now() >= deadline && `was still not ready after ${formatDuration(timeout)}`);
    if (failure) {
      await server.stop();
      throw new EnvironmentError(
        `The server \`${command}\` ${failure}. ${url} gave: ${problem}.\n${server.describeOutput()}`,
      );
    }
    await delay(SERVER_POLL_MS);
  }
  return server;
}

/** Why the server is not ready. One that is still starting may respond with a 5xx. */
function probe(url: string, ms: number, signal?: AbortSignal): Promise<string | undefined> {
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
  /** Why it exited, if that was a failure. */
  failure?: string;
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
    if (this.child.pid !== undefined) this.guard = startGuard(this.child.pid);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        const all = this.output + text;
        // The "…" lets the redactor find a secret that is cut here.
        this.output = all.length > KEPT_OUTPUT ? `…${all.slice(-KEPT_OUTPUT)}` : all;
      });
    }
    this.child.on('error', (error) => {
      this.failure = `could not start (${messageOf(error)})`;
    });
    // A command such as `docker compose up -d` exits with 0, and its server responds later.
    this.child.on('exit', (code, signal) => {
      if (code !== 0) this.failure = `ended with ${signal ?? `exit code ${code}`} before it was ready`;
    });
    this.closed = new Promise((resolve) => this.child.on('close', () => resolve()));
    process.on('exit', this.killNow);
  }

  async stop(): Promise<void> {
    this.kill('SIGTERM');
    await Promise.race([this.closed, delay(SERVER_STOP_MS, undefined, { ref: false })]);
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
function startGuard(pid: number): ChildProcess {
  return spawn(process.execPath, [builtFile('run/server-guard.js'), String(pid)], {
    env: { ...process.env, NODE_OPTIONS: '' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  }).on('error', () => {});
}

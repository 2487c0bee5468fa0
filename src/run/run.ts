import { setMaxListeners } from 'node:events';
import { BrowserHost } from '../browser/host.js';
import type { Visits } from '../browser/visit.js';
import { messageOf } from '../core/errors.js';
import type { Reporter } from '../core/events.js';
import type { RunSummary } from '../core/results.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { broadcast, fileReporters } from '../report/index.js';
import { type Supervision, Supervisor } from './pool/supervisor.js';
import { Preparation } from './prepare.js';
import type { Dispatcher } from './queue/dispatcher.js';
import { maskError } from './secrets/errors.js';
import { RunSecrets } from './secrets/run-secrets.js';
import { type RunningServer, startServer } from './server.js';
import { sharedBy } from './shared.js';
import { attempt, type Runner } from './task/attempt.js';

export interface RunOptions {
  /** Ends running tasks and skips the rest. The reports are still written. */
  signal?: AbortSignal;
  /** Hear the run's events, after the reporters that fill its folder. */
  reporters?: (dir: string) => Reporter[];
  /** Supplies the pages, in place of a browser that the run starts and closes. */
  visits?: Visits;
}

export interface RunOutcome {
  id: string;
  dir: string;
  summary: RunSummary;
}

/** Runs loaded specs, and leaves a run folder with their reports. */
export async function runSpecs(
  specs: Spec[],
  settings: Settings,
  options: RunOptions = {},
): Promise<RunOutcome> {
  const signal = options.signal ?? new AbortController().signal;
  setMaxListeners(0, signal);
  const prepared = new Preparation(specs, settings);
  const secrets = new RunSecrets(specs, settings);
  const browser = new BrowserHost(settings);
  let server: RunningServer | undefined;
  let queue: Dispatcher | undefined;
  try {
    await secrets.readRows();
    await prepared.read();
    server = settings.server && (await startServer(settings.server, settings.env, signal));
    if (settings.queue === undefined) await browser.start(options.visits ? [] : specs);
    else queue = await (await import('./queue/dispatcher.js')).Dispatcher.connect(settings.queue);
    const { id, dir, startedAt } = await prepared.openFolder();
    await secrets.open(dir);
    const reporters = [...fileReporters(dir, settings), ...(options.reporters?.(dir) ?? [])];
    const reporter = secrets.guard(broadcast(reporters));
    const shared = sharedBy(settings, options.visits ?? browser, secrets.registry);
    const context = { ...shared, dir, settings, reporter, signal };
    const runner: Runner = queue?.serve(context, secrets) ?? {
      workers: settings.workers,
      attempt: (task, gate) => attempt(task, context, gate),
    };

    const { done, left, lanes, journal } = prepared;
    const isAllKnown = lanes.every(({ backlog }) => backlog);
    const workers = runner.workers && isAllKnown ? Math.min(runner.workers, left) : runner.workers;
    const run = { id, startedAt, tasks: left + (done ?? 0), done, workers };
    await reporter.onEvent({ type: 'run.started', run });
    for (const message of prepared.warnings()) await reporter.onEvent({ type: 'run.warned', message });
    return { id, dir, summary: await runTasks({ dir, settings, lanes, journal, runner, reporter, signal }) };
  } catch (error) {
    throw maskError(error, secrets.registry.redactor);
  } finally {
    prepared.close();
    await Promise.all([browser.close(), server?.stop(), queue?.close()]);
  }
}

async function runTasks(supervision: Supervision): Promise<RunSummary> {
  const { reporter, signal, journal } = supervision;
  const began = performance.now() - journal.earlierMs;
  const end = async (interrupted: boolean) => {
    const summary = journal.tally.summary(performance.now() - began, interrupted);
    await reporter.onEvent({ type: 'run.ended', summary });
    return summary;
  };
  try {
    await new Supervisor(supervision).work();
  } catch (error) {
    // What has finished is still reported, if the disk allows. The first trouble is the one to tell.
    await reporter.onEvent({ type: 'run.warned', message: `The run stopped early: ${messageOf(error)}` });
    await end(true).catch(() => {});
    throw error;
  }
  return end(signal.aborted);
}

import { setMaxListeners } from 'node:events';
import type { BrowserSource } from '../browser/context/user-browser.js';
import { BrowserPool } from '../browser/launch/pool.js';
import { messageOf } from '../core/errors.js';
import type { Reporter, RunInfo } from '../core/events.js';
import type { RunSummary } from '../core/results.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { needsBrowser } from '../machine/compile.js';
import { broadcast, fileReporters, isFinished } from '../report/index.js';
import type { Journal } from './folder/journal.js';
import { Hooks } from './hooks/hooks.js';
import { hookSpecsOf } from './hooks/run-hook.js';
import { checkPackagesFor } from './optional-packages.js';
import { Supervisor, type SupervisorContext } from './pool/supervisor.js';
import { Preparation } from './prepare.js';
import type { Dispatcher } from './queue/dispatcher.js';
import { maskError } from './secrets/mask-error.js';
import { RunSecrets } from './secrets/run-secrets.js';
import { createShared } from './shared.js';
import { type RunningServer, startServer } from './site-server.js';
import { attempt, type Runner } from './task/attempt.js';

export interface RunOptions {
  /** Ends running tasks and skips the rest. The reports are still written. */
  signal?: AbortSignal;
  /** Receive the run's events, after the reporters that write its folder. */
  reporters?: (dir: string) => Reporter[];
  /** Supplies the pages, in place of a browser that the run starts and closes. */
  browserSource?: BrowserSource;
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
  const secrets = new RunSecrets([...specs, ...hookSpecsOf(settings)], settings);
  const hooks = new Hooks(settings);
  const browser = new BrowserPool(settings);
  let server: RunningServer | undefined;
  let dispatcher: Dispatcher | undefined;
  let closing: Promise<void> | undefined;
  try {
    await secrets.readRows();
    await prepared.read();
    await hooks.read(prepared.hasTasks, prepared.continuedDir);
    // The folder comes first, so that a run that cannot start is still the one that is reported and resumed.
    const { id, dir, startedAt } = await prepared.openFolder();
    hooks.open(dir);
    await secrets.open(dir);
    const files = fileReporters(dir, settings);
    const { size, queues, plan, journal } = prepared;
    try {
      server = settings.server && (await startServer(settings.server, settings.env, signal));
      const local = [...hookSpecsOf(settings), ...(settings.queue === undefined ? specs : [])];
      await browser.start(options.browserSource ? [] : local.filter(needsBrowser));
      if (settings.queue !== undefined) dispatcher = await connectToQueue(settings.queue, signal);
    } catch (error) {
      const fileReporter = secrets.guard(broadcast(files));
      await reportNoStart(fileReporter, { id, startedAt, ...size }, journal, error).catch(() => {});
      throw error;
    }
    const reporter = secrets.guard(broadcast([...files, ...(options.reporters?.(dir) ?? [])]));
    const shared = createShared(settings, options.browserSource ?? browser, secrets.registry);
    const context = { ...shared, dir, settings, reporter, signal };
    const runner: Runner = dispatcher?.serve(context, secrets) ?? {
      workers: settings.workers,
      attempt: (task, gate) => attempt(task, context, gate),
    };

    const left = size.tasks - (size.done ?? 0);
    const isAllKnown = queues.every(({ backlog }) => backlog);
    browser.reusesPages = left > 1 || !isAllKnown;
    const workers =
      runner.workers && isAllKnown
        ? Math.min(runner.workers, hooks.count > 0 ? Math.max(left, 1) : left)
        : runner.workers;
    const run = { id, startedAt, ...size, tasks: size.tasks + hooks.count, workers };
    await reporter.onEvent({ type: 'run.started', run });
    for (const message of prepared.warnings()) await reporter.onEvent({ type: 'run.warned', message });
    const summary = await runTasks({
      dir,
      settings,
      queues,
      plan,
      journal,
      reporter,
      signal,
      runner: hooks.serving(runner, context),
      // The browser closes while the reports are written.
      withHooks: (work) =>
        hooks.around(work, context, queues, journal.totals).finally(() => {
          closing = browser.close();
        }),
    });
    if (isFinished(summary)) prepared.finish();
    return { id, dir, summary };
  } catch (error) {
    throw maskError(error, secrets.registry.redactor);
  } finally {
    prepared.close();
    await Promise.all([closing ?? browser.close(), server?.stop(), dispatcher?.close()]);
  }
}

async function connectToQueue(url: string, signal: AbortSignal): Promise<Dispatcher> {
  checkPackagesFor('The queue');
  return (await import('./queue/dispatcher.js')).Dispatcher.connect(url, signal);
}

async function reportNoStart(files: Reporter, run: RunInfo, journal: Journal, error: unknown): Promise<void> {
  await files.onEvent({ type: 'run.started', run });
  const summary = { ...journal.totals.summary(journal.earlierMs, true), trouble: messageOf(error) };
  await files.onEvent({ type: 'run.ended', summary });
}

async function runTasks(context: SupervisorContext): Promise<RunSummary> {
  const { reporter, signal, journal } = context;
  const began = performance.now() - journal.earlierMs;
  const end = async (interrupted: boolean, trouble?: string) => {
    const summary = { ...journal.totals.summary(performance.now() - began, interrupted), trouble };
    await reporter.onEvent({ type: 'run.ended', summary });
    return summary;
  };
  try {
    await new Supervisor(context).work();
  } catch (error) {
    // Finished tasks are still reported, if the disk allows. The first error is the one that is thrown.
    await reporter.onEvent({ type: 'run.warned', message: `The run stopped early: ${messageOf(error)}` });
    await end(true, messageOf(error)).catch(() => {});
    throw error;
  }
  return end(signal.aborted);
}

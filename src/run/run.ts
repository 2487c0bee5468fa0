import { BrowserHost } from '../browser/host.js';
import { messageOf } from '../core/errors.js';
import type { Reporter } from '../core/events.js';
import type { RunSummary } from '../core/results.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { Lock } from '../lock/index.js';
import { Model } from '../model/index.js';
import { broadcast, createRunFolder, fileReporters } from '../report/index.js';
import { drain } from './pool.js';
import { startServer } from './server.js';
import { Tally } from './tally.js';
import { type RunContext, runTask, skippedTask, type Task } from './task.js';

export interface RunOptions {
  /** Ends running tasks and skips the rest. The reports are still written. */
  signal?: AbortSignal;
  /** Hear the run's events, after the reporters that fill its folder. */
  reporters?: (dir: string) => Reporter[];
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
  const tasks = await Promise.all(
    specs.map(
      async (spec, index): Promise<Task> => ({
        id: String(index + 1),
        spec,
        lock: await Lock.open(spec.file),
      }),
    ),
  );
  const server = settings.server && (await startServer(settings.server, settings.env, options.signal));
  const browser = new BrowserHost(settings);
  try {
    await browser.start();
    const { id, dir } = await createRunFolder(settings.out);
    const reporter = broadcast([...fileReporters(dir, settings), ...(options.reporters?.(dir) ?? [])]);
    const signal = options.signal ?? new AbortController().signal;
    const model = settings.model && new Model(settings.model);
    const summary = await runTasks(id, tasks, { dir, settings, browser, model, reporter, signal });
    return { id, dir, summary };
  } finally {
    await Promise.all([browser.close(), server?.stop()]);
  }
}

async function runTasks(id: string, tasks: Task[], run: RunContext): Promise<RunSummary> {
  const { settings, reporter, signal } = run;
  const tally = new Tally();
  const workers = Math.min(settings.workers, tasks.length);
  await reporter.onEvent({
    type: 'run.started',
    run: { id, startedAt: new Date().toISOString(), tasks: tasks.length, workers },
  });

  const reasonToSkip = () => {
    if (signal.aborted) return 'The run was interrupted.';
    return settings.bail && tally.hasTrouble ? 'An earlier task did not pass, and --bail is set.' : undefined;
  };
  try {
    await drain(tasks, workers, async (task) => {
      const reason = reasonToSkip();
      const result = reason ? skippedTask(task, reason) : await runTask(task, run);
      tally.add(result);
      await reporter.onEvent({ type: 'task.ended', result });
    });
  } catch (error) {
    // What has finished is still reported, if the disk allows. The first trouble is the one to tell.
    await reporter.onEvent({ type: 'run.warned', message: `The run stopped early: ${messageOf(error)}` });
    await Promise.resolve(reporter.onEvent({ type: 'run.ended', summary: tally.summary(true) })).catch(
      () => {},
    );
    throw error;
  }
  if (!settings.frozen) await saveLocks(tasks, reporter);
  const summary = tally.summary(signal.aborted);
  await reporter.onEvent({ type: 'run.ended', summary });
  return summary;
}

/** A lock that cannot be written costs the next run a model call, and changes no verdict of this one. */
async function saveLocks(tasks: Task[], reporter: Reporter): Promise<void> {
  for (const { lock, spec } of tasks) {
    await lock
      .save(spec)
      .catch((error) => reporter.onEvent({ type: 'run.warned', message: messageOf(error) }));
  }
}

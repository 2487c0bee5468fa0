// Sets up what a debug session shares with a run: the browser, the config's server, logins, secrets and a row.

import { join } from 'node:path';
import { BrowserPool } from '../browser/launch/pool.js';
import { UsageError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import { Lock } from '../lock/index.js';
import { withFirstPageOnly } from '../run/crawl/one-page.js';
import { hookSpecsOf } from '../run/hooks/run-hook.js';
import { registerSpec, rowsOf } from '../run/secrets/collect-secrets.js';
import { maskError } from '../run/secrets/mask-error.js';
import { RunSecrets } from '../run/secrets/run-secrets.js';
import { createShared } from '../run/shared.js';
import { type RunningServer, startServer } from '../run/site-server.js';
import { LiveTask } from '../run/task/live-task.js';
import type { SetupValues } from '../run/task/types.js';
import type { ProjectOptions } from '../spec/index.js';
import { betweenHooks } from './hooks.js';
import { stepAt } from './lines.js';
import { type Ending, Session } from './session.js';
import { SpecFiles, type Version } from './spec-files.js';

interface DebugOptions {
  /** From 1. */
  row?: number;
  until?: number;
  signal: AbortSignal;
}

/** Writes no run folder, report or lock. */
export async function debug(
  project: ProjectOptions,
  { row = 1, until, signal }: DebugOptions,
): Promise<Ending> {
  const files = new SpecFiles(project);
  const first = await files.load();
  const stopBefore = until === undefined ? undefined : stepAt(String(until), first.spec);
  const secrets = new RunSecrets([first.spec, ...hookSpecsOf(first.settings)], first.settings);
  const { registry } = secrets;
  const browser = new BrowserPool(first.settings);
  browser.reusesPages = false;
  const dir = join(first.settings.out, 'debug');

  const contextFor = (settings: Settings) => ({
    ...createShared(settings, browser, registry),
    dir,
    settings,
    signal,
    reporter: { onEvent() {} },
  });
  const taskFor = async ({ spec, settings: given }: Version, setup?: SetupValues) => {
    const settings: Settings = { ...given, screenshots: given.screenshots === 'off' ? 'off' : 'failures' };
    registerSpec(spec, settings.env, registry);
    await secrets.readRows([spec]);
    const task = {
      id: 'debug',
      spec: { ...spec, hosts: [...spec.hosts] },
      lock: await Lock.open(spec.file),
      row: await rowOf(withFirstPageOnly(spec, settings), row),
      setup,
    };
    await browser.start([spec]);
    return new LiveTask(task, contextFor(settings));
  };

  let server: RunningServer | undefined;
  try {
    // A row that is not there is refused before anything starts.
    await rowOf(withFirstPageOnly(first.spec, first.settings), row);
    server = first.settings.server && (await startServer(first.settings.server, first.settings.env, signal));
    return await betweenHooks(contextFor(first.settings), async (setup) => {
      const newTask = (version: Version) => taskFor(version, setup);
      return new Session({ files, newTask, dir, signal, row }, first, await newTask(first)).run(stopBefore);
    });
  } catch (error) {
    throw maskError(error, registry.redactor);
  } finally {
    await Promise.all([browser.close(), server?.stop()]);
  }
}

async function rowOf(spec: Spec, number: number): Promise<JsonObject | undefined> {
  if (!spec.rows && number === 1) return undefined;
  if (spec.rows?.source.kind === 'result')
    throw new UsageError(
      `${spec.path} takes its rows from another spec. Give it one to debug with --rows FILE.`,
    );
  let count = 0;
  for await (const row of rowsOf(spec)) if (++count === number) return row;
  throw new UsageError(`There is no row ${number}: ${spec.path} has ${counted(count, 'row')}.`);
}

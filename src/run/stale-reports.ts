// Once a run is asked for, no earlier run's reports stand in its place, however early it dies.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf } from '../core/errors.js';
import { replaceFile } from '../report/disk.js';
import { junitOfNoRun } from '../report/junit.js';
import { dropLatest } from '../report/run-folder.js';
import type { SettingsOptions } from '../spec/index.js';

type Request = SettingsOptions & { files?: string[] };

const NOT_BEGUN = 'The run never began: it was killed, or is still starting.';

export async function withdrawReports(request: Request, why = NOT_BEGUN): Promise<void> {
  const junit = junitOf(request);
  try {
    if (junit) replaceFile(junit, [junitOfNoRun(why)]);
  } finally {
    // Only now, since reading a config takes a while to load.
    const { findOut } = await import('../spec/index.js');
    dropLatest(await findOut(request));
  }
}

/** If `run` throws before it has a report of its own, the JUnit file says why. */
export async function withNoStaleReports<T>(request: Request, run: () => Promise<T>): Promise<T> {
  await withdrawReports(request);
  try {
    return await run();
  } catch (error) {
    const junit = junitOf(request);
    if (junit && existsSync(junit) && readFileSync(junit, 'utf8') === junitOfNoRun(NOT_BEGUN))
      replaceFile(junit, [junitOfNoRun(messageOf(error))]);
    throw error;
  }
}

const junitOf = ({ cwd = '.', junit }: Request) => junit && resolve(cwd, junit);

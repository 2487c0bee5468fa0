// Removes the last run's verdict as soon as a new run is requested, in case the new one dies early.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { messageOf } from '../core/errors.js';
import { replaceFile } from '../report/disk.js';
import { junitOfNoRun } from '../report/junit.js';
import { dropLatest } from '../report/run-folder.js';
import type { SettingsOptions } from '../spec/index.js';
import { maskError, maskMessage } from './secrets/mask-error.js';

type Request = SettingsOptions & { files?: string[] };

const NOT_BEGUN = 'The run never began: it was killed, or is still starting.';

export async function clearStaleReports(request: Request, why = NOT_BEGUN): Promise<void> {
  const junit = junitOf(request);
  // `latest` links to an earlier run's folder, which must not change. A file there goes away with the link.
  const mayBeLinked = junit?.split(sep).includes('latest');
  let out: string;
  try {
    if (junit && !mayBeLinked) replaceFile(junit, [junitOfNoRun(maskMessage(why))]);
  } finally {
    // After the JUnit file, because the config loader is slow to import.
    out = await (await import('../spec/index.js')).findOut(request);
    dropLatest(out);
  }
  if (junit && mayBeLinked && !junit.startsWith(join(out, 'latest', sep)))
    replaceFile(junit, [junitOfNoRun(maskMessage(why))]);
}

/** If `run` throws before it has a report of its own, the JUnit file says why. */
export async function withNoStaleReports<T>(request: Request, run: () => Promise<T>): Promise<T> {
  await clearStaleReports(request);
  try {
    return await run();
  } catch (thrown) {
    const error = maskError(thrown);
    const junit = junitOf(request);
    if (junit && existsSync(junit) && readFileSync(junit, 'utf8') === junitOfNoRun(NOT_BEGUN))
      replaceFile(junit, [junitOfNoRun(messageOf(error))]);
    throw error;
  }
}

const junitOf = ({ cwd = '.', junit }: Request) => junit && resolve(cwd, junit);

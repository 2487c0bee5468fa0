import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { EnvironmentError } from '../core/errors.js';
import type { RunSummary } from '../core/results.js';
import { dropIncompleteLine, errorCode, tempPathOf, withWriteErrors } from './disk.js';
import { type Manifest, newManifest, readManifest, writeManifest } from './manifest.js';
import { RUN_ID } from './names.js';
import { EVENTS_FILE, REPLACED_FILE } from './stored-run.js';

export interface RunFolder {
  id: string;
  /** Absolute. */
  dir: string;
  startedAt: string;
}

export interface RunListing extends RunFolder {
  /** Its process is alive and has not ended the run. */
  running: boolean;
  /** False for a run that is still going, or was killed, and for one whose `run.json` cannot be read. */
  ended: boolean;
  /** It was not interrupted, and skipped nothing. */
  finished: boolean;
  /** How long it took, if it has ended. */
  ms?: number;
}

/** Makes `out/runs/ID` and points `out/latest` at it. The id is the time in UTC, so ids sort by age. */
export async function createRunFolder(out: string): Promise<RunFolder> {
  const runs = resolve(out, 'runs');
  withWriteErrors(runs, () => mkdirSync(runs, { recursive: true }));
  const latest = resolve(out, 'latest');
  if (lstatSync(latest, { throwIfNoEntry: false })?.isSymbolicLink() === false) {
    throw new EnvironmentError(`${latest} should be a link to the newest run. Move or delete what is there.`);
  }
  for (let time = Date.now(); ; time++) {
    const startedAt = new Date(time).toISOString();
    const id = startedAt.replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
    const dir = join(runs, id);
    if (!withWriteErrors(dir, () => claim(dir))) continue;
    writeManifest(dir, newManifest({ id, startedAt, tasks: 0, workers: 0 }));
    withWriteErrors(latest, () => link(latest, dir));
    return { id, dir, startedAt };
  }
}

/** Marks a run as unfinished and deletes its reports, before `changeResults` makes them out of date. */
export async function reopenRunFolder(out: string, run: RunFolder, changeResults: () => void): Promise<void> {
  const { id, dir, startedAt } = run;
  writeManifest(dir, newManifest({ id, startedAt, tasks: manifestIfAny(dir)?.tasks ?? 0 }));
  const isStale = (name: string) =>
    ['index.html', 'junit.xml', 'data', 'outcomes.jsonl'].includes(name) || /\.[\da-f]{8}\.tmp$/.test(name);
  for (const name of readdirSync(dir).filter(isStale)) rmSync(join(dir, name), { recursive: true });
  for (const name of [EVENTS_FILE, REPLACED_FILE]) dropIncompleteLine(join(dir, name));
  changeResults();
  await (await import('./build-reports.js')).rebuildData(dir);
  const latest = resolve(out, 'latest');
  if (lstatSync(latest, { throwIfNoEntry: false })?.isSymbolicLink() !== false)
    withWriteErrors(latest, () => link(latest, dir));
}

/** Removes `latest` if it leads to reports. A run that is still going, or was killed, has none. */
export function dropLatest(out: string): void {
  const latest = resolve(out, 'latest');
  const hasVerdict = ['junit.xml', 'index.html'].some((name) => existsSync(join(latest, name)));
  if (hasVerdict && lstatSync(latest).isSymbolicLink()) withWriteErrors(latest, () => removeLink(latest));
}

/** Oldest first. A folder that taskrun did not make is not listed. */
export async function listRuns(out: string): Promise<RunListing[]> {
  const runs = resolve(out, 'runs');
  if (!existsSync(runs)) return [];
  return readdirSync(runs)
    .sort()
    .flatMap((id) => {
      const dir = join(runs, id);
      const manifest = manifestIfAny(dir);
      if (!manifest && !(RUN_ID.test(id) && lstatSync(dir).isDirectory())) return [];
      const { summary, startedAt = id.replace(RUN_ID, '$1-$2-$3T$4:$5:$6.$7Z') } = manifest ?? {};
      const finished = summary !== undefined && isFinished(summary);
      const running = manifest !== undefined && !summary && isAlive(manifest.pid);
      return { id, dir, startedAt, ended: summary !== undefined, finished, running, ms: summary?.ms };
    });
}

export function isFinished({ interrupted, counts }: RunSummary): boolean {
  return !interrupted && !counts.skipped;
}

/** Only one process can create a given folder, so two runs never get the same id. */
function claim(dir: string): boolean {
  try {
    mkdirSync(dir);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

function link(path: string, target: string): void {
  const temp = tempPathOf(path);
  try {
    // Relative, so that the reports can be moved. Node makes it absolute for a junction.
    symlinkSync(relative(dirname(path), target), temp, 'junction');
  } catch (error) {
    // Some drives, such as exFAT and shared folders, have no links. The run does not need one.
    if (['EPERM', 'ENOTSUP'].includes(errorCode(error) ?? '')) return;
    throw error;
  }
  try {
    // Windows cannot rename onto a junction.
    if (process.platform === 'win32') removeLink(path);
    renameSync(temp, path);
  } finally {
    removeLink(temp);
  }
}

/** `rmSync` takes a link to a folder for the folder on Node 23 to 24.13. */
function removeLink(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) unlinkSync(path);
}

function manifestIfAny(dir: string): Manifest | undefined {
  try {
    return readManifest(dir);
  } catch {
    return undefined;
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

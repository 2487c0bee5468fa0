import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { RunInfo } from '../core/events.js';
import { isRecord } from '../core/json.js';
import type { RunSummary } from '../core/results.js';
import { replaceFile } from './disk.js';
import { DamagedFileError, readJson } from './read-json.js';

/** Covers every file in a run's folder. Version 1 has no `tasks.jsonl`, `retries.jsonl` or `state/`. */
export const FORMAT_VERSION = 2;
const MANIFEST_FILE = 'run.json';

/** The content of `run.json`. */
export interface Manifest extends RunInfo {
  version: number;
  pid: number;
  warnings: string[];
  /** Present once the run has ended. */
  summary?: RunSummary;
}

export function newManifest(run: RunInfo): Manifest {
  return { version: FORMAT_VERSION, ...run, pid: process.pid, warnings: [] };
}

export function writeManifest(dir: string, manifest: Manifest): void {
  replaceFile(join(dir, MANIFEST_FILE), [`${JSON.stringify(manifest, null, 2)}\n`]);
}

export function readManifest(dir: string): Manifest {
  const file = join(dir, MANIFEST_FILE);
  if (!existsSync(file)) throw new UsageError(`${dir} is not a run's folder: it has no ${MANIFEST_FILE}.`);
  const manifest = readVersioned(file);
  if (!isManifest(manifest)) throw new DamagedFileError(file, 'it does not describe a run');
  return manifest;
}

export function refuseNewerRun(dir: string): void {
  readVersioned(join(dir, MANIFEST_FILE));
}

/** Like `readJson`, but rejects a file from a newer taskrun. */
export function readVersioned(file: string): unknown {
  const value = readJson(file);
  const version = isRecord(value) && value.version;
  if (typeof version !== 'number' || version <= FORMAT_VERSION) return value;
  throw new UsageError(
    `${file} has format version ${version}, and this taskrun reads up to version ${FORMAT_VERSION}.`,
  );
}

function isManifest(value: unknown): value is Manifest {
  if (!isRecord(value)) return false;
  const { version, id, startedAt, tasks, pid, warnings, summary } = value;
  return (
    [version, tasks, pid].every(Number.isInteger) &&
    [id, startedAt].every((text) => typeof text === 'string') &&
    Array.isArray(warnings) &&
    (summary === undefined || (isRecord(summary) && isRecord(summary.counts) && isRecord(summary.model)))
  );
}

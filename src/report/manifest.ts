import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UsageError } from '../core/errors.js';
import type { RunInfo } from '../core/events.js';
import type { RunSummary } from '../core/results.js';
import { replaceFile } from './disk.js';

/** Covers every file in a run's folder. */
const FORMAT_VERSION = 1;

/** The content of `run.json`. */
export interface Manifest extends RunInfo {
  version: typeof FORMAT_VERSION;
  pid: number;
  warnings: string[];
  /** Present once the run has ended. */
  summary?: RunSummary;
}

export function newManifest(run: RunInfo): Manifest {
  return { version: FORMAT_VERSION, ...run, pid: process.pid, warnings: [] };
}

export function writeManifest(dir: string, manifest: Manifest): void {
  replaceFile(join(dir, 'run.json'), [`${JSON.stringify(manifest, null, 2)}\n`]);
}

export function readManifest(dir: string): Manifest {
  const file = join(dir, 'run.json');
  let manifest: Manifest | null;
  try {
    manifest = JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    throw new UsageError(`${dir} is not a run's folder: its run.json cannot be read (${messageOf(error)}).`);
  }
  if (manifest?.version !== FORMAT_VERSION) {
    throw new UsageError(
      `${file} has format version ${manifest?.version}, and this taskrun reads version ${FORMAT_VERSION}.`,
    );
  }
  return manifest;
}

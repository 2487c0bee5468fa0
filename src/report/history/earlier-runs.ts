// Finds the runs before this one, and reads how their tasks ended. A run that cannot be read is passed over.
import { readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { refuseNewerRun } from '../manifest.js';
import { RUN_ID } from '../names.js';
import { type ResultEntry, scanResults } from '../stored-run.js';
import { indexOf, type OutcomeIndex, readIndex, resultBytes } from './outcome-index.js';

const MAX_RUNS = 200;
/** A killed run, or one of an older taskrun, has no index. This much of such runs' results is read, in all. */
const MAX_SCANNED_BYTES = 20_000_000;

export interface EarlierRun {
  id: string;
  dir: string;
  index: OutcomeIndex;
}

/** The runs that are older than these folders and stand beside one of them, newest first. */
export async function* earlierRuns(
  folders: string[],
  isWanted: (spec: string) => boolean,
): AsyncGenerator<EarlierRun> {
  const dirs = new Map(folders.flatMap(olderSiblings).map((dir) => [basename(dir), dir]));
  const newestFirst = [...dirs].sort(([a], [b]) => (a < b ? 1 : -1));
  let allowance = MAX_SCANNED_BYTES;
  const read = async (dir: string) => {
    refuseNewerRun(dir);
    const stored = await readIndex(dir, isWanted);
    if (stored || resultBytes(dir) > allowance) return stored;
    allowance -= resultBytes(dir);
    const entries: ResultEntry[] = [];
    for await (const { entry } of scanResults(dir)) entries.push(entry);
    return indexOf(entries);
  };
  for (const [id, dir] of newestFirst.slice(0, MAX_RUNS)) {
    const index = await read(dir).catch(() => undefined);
    if (index) yield { id, dir, index };
  }
}

function olderSiblings(folder: string): string[] {
  const real = realpathSync(folder);
  const [runs, own] = [dirname(real), basename(real)];
  if (basename(runs) !== 'runs') return [];
  return readdirSync(runs).flatMap((id) => (RUN_ID.test(id) && id < own ? join(runs, id) : []));
}

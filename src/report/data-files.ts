import { join } from 'node:path';
import type { TaskResult } from '../core/results.js';
import { replaceFile, replaceFileFromStream } from './disk.js';
import { specStem, UniqueNames } from './names.js';

/** A line of `data/SPEC.jsonl`. */
export type DataLine = Pick<TaskResult, 'row' | 'repeat' | 'data'>;

/** A file of a spec's data. Its parts are made as they are written. */
export interface DataFile {
  spec: string;
  file: string;
  parts: Iterable<string | Buffer> | AsyncIterable<Uint8Array>;
}

export async function writeDataFile({ file, parts }: DataFile): Promise<void> {
  if (Symbol.asyncIterator in parts) await replaceFileFromStream(file, parts);
  else replaceFile(file, parts);
}

/** Only a passed task with a row or data gets a line. */
export function dataLineOf({ status, row, repeat, data }: TaskResult): DataLine | undefined {
  return status === 'passed' && (row || Object.keys(data).length > 0) ? { row, repeat, data } : undefined;
}

/** Gives each spec a unique path under `data/`, without extension. Call it in the order that tasks ended. */
export function dataPaths(dir: string): (spec: string) => string {
  const names = new UniqueNames();
  const paths = new Map<string, string>();
  return (spec) => {
    const path = paths.get(spec) ?? join(dir, 'data', names.claim(specStem(spec)));
    paths.set(spec, path);
    return path;
  };
}

import { join } from 'node:path';
import { csvParts } from './csv.js';
import { type DataLine, dataLineOf, dataPaths } from './data-files.js';
import { jsonLines, replaceFile } from './disk.js';
import { htmlParts } from './html.js';
import { junitParts } from './junit.js';
import { outputFiles } from './output-files.js';
import { type Entry, groupBySpec, loadRun, type StoredRun } from './stored-run.js';

/** Writes all that follows from `results.jsonl`. A file that cannot be written does not cost the others. */
export async function buildReports(dir: string, junitCopy?: string): Promise<void> {
  const run = await loadRun(dir);
  const files = new Map([
    [join(dir, 'junit.xml'), junitParts(run)],
    // Before the larger files, in case the process is killed for taking too long.
    ...(junitCopy ? [[junitCopy, junitParts(run)] as const] : []),
    [join(dir, 'index.html'), htmlParts(run)],
    ...dataFiles(run),
    ...outputFiles(run),
  ]);
  const errors: unknown[] = [];
  for (const [file, parts] of files) {
    try {
      replaceFile(file, parts);
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}

/** Says that the run has not ended, so that a killed run cannot leave the last run's passes standing. */
export async function startJunit(dir: string, file: string): Promise<void> {
  replaceFile(file, junitParts(await loadRun(dir)));
}

/** A kill may have come between a result and its line of data. */
export async function rebuildData(dir: string): Promise<void> {
  for (const [file, parts] of dataFiles(await loadRun(dir))) replaceFile(file, parts);
}

function* dataFiles(run: StoredRun): Generator<[string, Generator<string>]> {
  const pathOf = dataPaths(run.dir);
  for (const [spec, entries] of groupBySpec(run.entries)) {
    const path = pathOf(spec);
    const [first] = dataLines(run, entries);
    if (!first) continue;
    yield [`${path}.jsonl`, jsonLines(dataLines(run, entries))];
    yield [`${path}.csv`, csvParts(() => dataLines(run, entries))];
  }
}

function* dataLines(run: StoredRun, entries: Entry[]): Generator<DataLine> {
  for (const result of run.read(entries)) {
    const line = dataLineOf(result);
    if (line) yield line;
  }
}

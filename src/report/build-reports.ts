import { join } from 'node:path';
import { csvParts } from './csv.js';
import { type DataLine, dataLineOf, dataPaths } from './data-files.js';
import { replaceFile } from './disk.js';
import { htmlParts } from './html.js';
import { junitParts } from './junit.js';
import { outputFiles } from './output-files.js';
import { jsonPieces } from './result-json.js';
import { groupBySpec, type KnownResult, loadRun, type ResultEntry, type StoredRun } from './stored-run.js';

/** Writes every file that is derived from `results.jsonl`. If one fails, the others are still written. */
export async function buildReports(dir: string, junitCopy?: string, known?: KnownResult): Promise<void> {
  const run = await loadRun(dir, known);
  const files = new Map<string, Iterable<string | Buffer>>([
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

/** Writes an "unfinished" report, so that a killed run does not leave the previous run's passes in place. */
export async function startJunit(dir: string, file: string): Promise<void> {
  replaceFile(file, junitParts(await loadRun(dir)));
}

/** The process may have been killed between writing a result and its line of data. */
export async function rebuildData(dir: string): Promise<void> {
  for (const [file, parts] of dataFiles(await loadRun(dir))) replaceFile(file, parts);
}

function* dataFiles(run: StoredRun): Generator<[string, Generator<string | Buffer>]> {
  const pathOf = dataPaths(run.dir);
  for (const [spec, entries] of groupBySpec(run.entries)) {
    const path = pathOf(spec);
    const [first] = dataLines(run, entries);
    if (!first) continue;
    yield [`${path}.jsonl`, jsonlParts(dataLines(run, entries))];
    yield [`${path}.csv`, csvParts(() => dataLines(run, entries))];
  }
}

function* jsonlParts(lines: Iterable<DataLine>): Generator<Buffer> {
  for (const line of lines) yield* jsonPieces(line, '\n');
}

function* dataLines(run: StoredRun, entries: ResultEntry[]): Generator<DataLine> {
  for (const result of run.read(entries)) {
    const line = dataLineOf(result);
    if (line) yield line;
  }
}

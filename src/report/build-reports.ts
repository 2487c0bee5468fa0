import { join } from 'node:path';
import { csvParts } from './csv.js';
import { type DataFile, type DataLine, dataLineOf, dataPaths, writeDataFile } from './data-files.js';
import { replaceFile } from './disk.js';
import { historyOf } from './history/history.js';
import { INDEX_FILE, indexOf, indexParts } from './history/outcome-index.js';
import { htmlParts } from './html.js';
import { junitParts } from './junit.js';
import { outputFiles } from './output-files.js';
import { jsonPieces } from './result-json.js';
import { groupBySpec, type KnownResult, loadRun, type ResultEntry, type StoredRun } from './stored-run.js';

interface BuildOptions {
  /** A second place for the JUnit file. */
  junit?: string;
  known?: KnownResult;
  /** The folders that a merged run was made from. */
  shards?: string[];
}

/** Writes every file that is derived from `results.jsonl`. If one fails, the others are still written. */
export async function buildReports(dir: string, { junit, known, shards }: BuildOptions = {}): Promise<void> {
  const run = await loadRun(dir, known);
  const errors: unknown[] = [];
  const write = (file: string, parts: Iterable<string | Buffer>) => {
    try {
      replaceFile(file, parts);
    } catch (error) {
      errors.push(error);
    }
  };
  // Before the larger files, in case the process is killed for taking too long.
  for (const file of [join(dir, 'junit.xml'), ...(junit ? [junit] : [])]) write(file, junitParts(run));
  const index = indexOf(run.entries);
  const history = await historyOf(run, index, shards).catch((error) => void errors.push(error));
  const data = [...dataFiles(run), ...outputFiles(run)];
  write(join(dir, 'index.html'), htmlParts(run, data, history));
  for (const file of data) await writeDataFile(file).catch((error) => errors.push(error));
  write(join(dir, INDEX_FILE), indexParts(index, run.bytes));
  if (errors.length > 0) throw errors[0];
}

/** Writes an "unfinished" report, so that a killed run does not leave the previous run's passes in place. */
export async function startJunit(dir: string, file: string): Promise<void> {
  replaceFile(file, junitParts(await loadRun(dir)));
}

/** The process may have been killed between writing a result and its line of data. */
export async function rebuildData(dir: string): Promise<void> {
  for (const file of dataFiles(await loadRun(dir))) await writeDataFile(file);
}

function* dataFiles(run: StoredRun): Generator<DataFile> {
  const pathOf = dataPaths(run.dir);
  for (const [spec, entries] of groupBySpec(run.entries)) {
    const path = pathOf(spec);
    const [first] = dataLines(run, entries);
    if (!first) continue;
    yield { spec, file: `${path}.jsonl`, parts: jsonlParts(dataLines(run, entries)) };
    yield { spec, file: `${path}.csv`, parts: csvParts(() => dataLines(run, entries)) };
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

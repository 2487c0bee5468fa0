// The files that specs ask for with `output`.
import { join, parse } from 'node:path';
import { safeFileName } from '../core/files/file-name.js';
import { isRecord, type Json } from '../core/json.js';
import { hasWildcard, lookUp } from '../core/values/path.js';
import { csvParts } from './csv.js';
import { type DataFile, type DataLine, dataLineOf } from './data-files.js';
import { columnsOf, recordsOf } from './records.js';
import { firstPasses, groupBySpec, type ResultEntry, type StoredRun } from './stored-run.js';
import { xlsxParts } from './xlsx.js';

const RUNS_OWN_FILES = ['run.json', 'plan.json', 'history.json'];

type Found = Pick<DataLine, 'row'> & { value: Json };

/** One file holds all of a spec's rows that name it. Another spec's file of that name gets a number. */
export function* outputFiles(run: StoredRun): Generator<DataFile> {
  const taken = new Set(RUNS_OWN_FILES);
  const firsts = new Set(firstPasses(run.entries));
  const passes = run.entries.filter(({ status }) => status === 'passed');
  const specs = [...groupBySpec(passes)].sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [spec, entries] of specs) {
    const files = new Map<string, { from?: string; file: string; entries: ResultEntry[] }>();
    let index = 0;
    for (const { output = [] } of run.read(entries)) {
      const entry = entries[index++];
      for (const wanted of output) {
        // The whole table has a column that tells repeats apart.
        if (!entry || (wanted.from !== undefined && !firsts.has(entry))) continue;
        const key = JSON.stringify(wanted);
        if (!files.has(key)) files.set(key, { ...wanted, entries: [] });
        files.get(key)?.entries.push(entry);
      }
    }
    for (const { from, file, entries: own } of files.values()) {
      const { name, ext } = parse(safeFileName(file));
      let free = name + ext;
      for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${name}-${count}${ext}`;
      taken.add(free.toLowerCase());
      yield {
        spec,
        file: join(run.dir, free),
        parts:
          from === undefined
            ? wholeParts(ext.toLowerCase(), run, own)
            : fieldParts(ext.toLowerCase(), from, () => valuesOf(run, own, from)),
      };
    }
  }
}

function* valuesOf(run: StoredRun, entries: ResultEntry[], from: string): Generator<Found> {
  for (const { row, data } of run.read(entries)) {
    const values = lookUp(data, from).map(({ value }) => value ?? null);
    yield { row, value: hasWildcard(from) ? values : (values[0] ?? null) };
  }
}

function wholeParts(ending: string, run: StoredRun, entries: ResultEntry[]): DataFile['parts'] {
  function* lines(): Generator<DataLine> {
    for (const result of run.read(entries)) {
      const line = dataLineOf(result);
      if (line) yield line;
    }
  }
  return ending === '.json' ? jsonList(lines()) : tableParts(ending, lines);
}

function fieldParts(ending: string, from: string, found: () => Iterable<Found>): DataFile['parts'] {
  if (ending === '.json') return jsonParts(from, found());
  function* lines(): Generator<DataLine> {
    for (const { row, value } of found()) {
      const items = (Array.isArray(value) ? value : [value]).filter((item) => item !== null);
      const records = items.map((item) => (isRecord(item) ? item : { [from]: item }));
      if (records.length > 0) yield { row, data: { records } };
    }
  }
  return tableParts(ending, lines);
}

function tableParts(ending: string, lines: () => Iterable<DataLine>): DataFile['parts'] {
  if (ending === '.xlsx') return xlsxParts(lines);
  return ending === '.csv' ? csvParts(lines) : markdownTable(lines);
}

function* jsonList(items: Iterable<unknown>): Generator<string> {
  let lead = '';
  yield '[\n';
  for (const item of items) {
    yield lead + JSON.stringify(item, null, 2);
    lead = ',\n';
  }
  yield '\n]\n';
}

/** The field itself; with `rows`, a list of each row beside its field. */
function* jsonParts(from: string, found: Iterable<Found>): Generator<string> {
  let lead = '[\n';
  for (const { row, value } of found) {
    if (!row) return yield `${JSON.stringify(value, null, 2)}\n`;
    yield lead + JSON.stringify({ row, [from]: value }, null, 2);
    lead = ',\n';
  }
  yield '\n]\n';
}

const ADDRESS = /^https?:\/\/[^\s<>]+$/;

/** Escapes page text, so that it cannot add markup or leave its cell. A URL becomes a link. */
function cellOf(value: string | number): string {
  const text = String(value);
  if (ADDRESS.test(text)) return `<${text.replace(/[|\\`\p{Cc}]/gu, encodeURIComponent)}>`;
  return text
    .replace(/[\\`*_[\]|~]/g, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replace(/\r\n?|\n/g, '<br>')
    .replace(/\p{Cc}/gu, ' ');
}

const lineOf = (cells: string[]) => `| ${cells.join(' | ')} |\n`;

/** Reads the lines twice: first for the columns. */
function* markdownTable(lines: () => Iterable<DataLine>): Generator<string> {
  const columns = columnsOf(lines());
  if (columns.length === 0) return;
  yield lineOf(columns.map(cellOf)) + lineOf(columns.map(() => '---'));
  for (const line of lines())
    for (const record of recordsOf(line)) yield lineOf(columns.map((name) => cellOf(record.get(name) ?? '')));
}

// The files that specs ask for with `output`.
import { join, parse } from 'node:path';
import { safeFileName } from '../core/files/file-name.js';
import { isRecord, type Json } from '../core/json.js';
import { lookUp, spreads } from '../core/values/path.js';
import { csvParts, recordsOf } from './csv.js';
import type { DataLine } from './data-files.js';
import { markdownTable } from './markdown-table.js';
import { type Entry, groupBySpec, type StoredRun } from './stored-run.js';

const RUNS_OWN_FILES = ['run.json', 'plan.json'];

type Found = Pick<DataLine, 'row'> & { value: Json };

/** One file holds all of a spec's rows that name it. Another spec's file of that name gets a number. */
export function* outputFiles(run: StoredRun): Generator<[string, Generator<string>]> {
  const taken = new Set(RUNS_OWN_FILES);
  const specs = [...groupBySpec(run.entries)].sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [, entries] of specs) {
    const files = new Map<string, { from: string; file: string; entries: Entry[] }>();
    let index = 0;
    for (const { status, output = [] } of run.read(entries)) {
      const entry = entries[index++];
      for (const wanted of status === 'passed' ? output : []) {
        const key = JSON.stringify(wanted);
        if (!files.has(key)) files.set(key, { ...wanted, entries: [] });
        if (entry) files.get(key)?.entries.push(entry);
      }
    }
    for (const { from, file, entries: own } of files.values()) {
      const { name, ext } = parse(safeFileName(file));
      let free = name + ext;
      for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${name}-${count}${ext}`;
      taken.add(free.toLowerCase());
      yield [join(run.dir, free), partsOf(ext.toLowerCase(), from, () => valuesOf(run, own, from))];
    }
  }
}

function* valuesOf(run: StoredRun, entries: Entry[], from: string): Generator<Found> {
  for (const { row, data } of run.read(entries)) {
    const values = lookUp(data, from).map(({ value }) => value ?? null);
    yield { row, value: spreads(from) ? values : (values[0] ?? null) };
  }
}

function partsOf(ending: string, from: string, found: () => Iterable<Found>): Generator<string> {
  if (ending === '.json') return jsonParts(from, found());
  function* lines(): Generator<DataLine> {
    for (const { row, value } of found()) {
      const items = (Array.isArray(value) ? value : [value]).filter((item) => item !== null);
      const records = items.map((item) => (isRecord(item) ? item : { [from]: item }));
      if (records.length > 0) yield { row, data: { records } };
    }
  }
  if (ending === '.csv') return csvParts(lines);
  return markdownTable(function* () {
    for (const line of lines()) yield* recordsOf(line);
  });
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

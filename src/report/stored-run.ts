import { closeSync, createReadStream, existsSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { Status, TaskResult } from '../core/results.js';
import { counted } from '../core/text.js';
import { type Manifest, readManifest } from './manifest.js';
import type { Overview } from './page-data.js';
import { totalUsage } from './usage.js';

export const RESULTS_FILE = 'results.jsonl';
/** The results that `--resume` and `--rerun-failed` set aside. */
export const REPLACED_FILE = 'replaced.jsonl';
export const EVENTS_FILE = 'events.jsonl';
const NEWLINE = 0x0a;

/** Where a result is in the file, with just enough to sort and count by. */
export interface Entry {
  start: number;
  end: number;
  spec: string;
  status: Status;
  ms: number;
}

/** A run as its folder tells it. Results stay on disk, and are read one at a time. */
export interface StoredRun {
  dir: string;
  overview: Overview;
  /** In the order that the tasks ended. */
  entries: Entry[];
  read(entries: Entry[]): Generator<TaskResult>;
}

export async function loadRun(dir: string): Promise<StoredRun> {
  const manifest = readManifest(dir);
  const file = join(dir, RESULTS_FILE);
  const entries: Entry[] = [];
  let model = totalUsage([]);
  let lastEnded = Date.parse(manifest.startedAt);
  for await (const { start, end, text } of wholeLines(file)) {
    const result = parseResult(text, `${file}:${entries.length + 1}`);
    entries.push({ start, end, spec: result.spec, status: result.status, ms: result.ms });
    model = totalUsage([model, result.model]);
    lastEnded = Math.max(lastEnded, Date.parse(result.startedAt) + result.ms);
  }
  const { id, startedAt, tasks, warnings, summary } = manifest;
  const overview: Overview = {
    id,
    startedAt,
    warnings,
    counts: countStatuses(entries),
    missing: Math.max(0, tasks - entries.length),
    unfinished: whyUnfinished(manifest, entries.length),
    ms: summary?.ms ?? lastEnded - Date.parse(startedAt),
    model: summary?.model ?? model,
  };
  return { dir, overview, entries, read: (wanted) => readResults(file, wanted) };
}

export function countStatuses(entries: Entry[]): Record<Status, number> {
  const counts = { failed: 0, error: 0, passed: 0, skipped: 0 };
  for (const { status } of entries) counts[status]++;
  return counts;
}

/** Specs come in the order of their first entries. */
export function groupBySpec(entries: Entry[]): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const group = groups.get(entry.spec);
    if (group) group.push(entry);
    else groups.set(entry.spec, [entry]);
  }
  return groups;
}

function whyUnfinished({ summary, tasks }: Manifest, results: number): string | undefined {
  const missing = results < tasks ? ` No result for ${tasks - results} of ${counted(tasks, 'task')}.` : '';
  if (!summary) return `The run never ended: it was killed, or is still going.${missing}`;
  if (summary.interrupted) return `The run was interrupted.${missing}`;
  return missing ? `The run ended early.${missing}` : undefined;
}

function parseResult(text: string, place: string): TaskResult {
  try {
    return JSON.parse(text);
  } catch {
    throw new UsageError(`${place} is damaged: the line is not JSON.`);
  }
}

/** With their byte offsets. A last line with no newline was torn by a kill, and is left out. */
async function* wholeLines(file: string): AsyncGenerator<{ start: number; end: number; text: string }> {
  if (!existsSync(file)) return;
  let start = 0;
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 })) {
    rest = Buffer.concat([rest, chunk]);
    for (let length = rest.indexOf(NEWLINE); length >= 0; length = rest.indexOf(NEWLINE)) {
      yield { start, end: start + length, text: rest.toString('utf8', 0, length) };
      start += length + 1;
      rest = rest.subarray(length + 1);
    }
  }
}

function* readResults(file: string, entries: Entry[]): Generator<TaskResult> {
  if (entries.length === 0) return;
  const fd = openSync(file, 'r');
  try {
    for (const { start, end } of entries) {
      const line = Buffer.allocUnsafe(end - start);
      readSync(fd, line, 0, line.length, start);
      yield JSON.parse(line.toString());
    }
  } finally {
    closeSync(fd);
  }
}

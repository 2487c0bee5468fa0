import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { groupedBy } from '../core/group.js';
import { isRecord } from '../core/json.js';
import { withoutRepeat } from '../core/repeats.js';
import type { Status, TaskResult } from '../core/results.js';
import { counted } from '../core/text.js';
import { type Manifest, readManifest } from './manifest.js';
import { type Outcome, outcomeOf } from './outcomes.js';
import type { Overview } from './page-data.js';
import { DamagedFileError, jsonIn, type KnownLine, readJsonLines } from './read-json.js';
import { totalUsage } from './usage.js';
import { STATUSES } from './wording.js';

export const RESULTS_FILE = 'results.jsonl';
/** The results that `--resume` and `--rerun-failed` set aside. */
export const REPLACED_FILE = 'replaced.jsonl';
export const EVENTS_FILE = 'events.jsonl';
/** The error of each attempt that was retried. */
export const RETRIES_FILE = 'retries.jsonl';
/** The folders that tasks write. Other files are derived from the results, or belong to one process. */
export const TASK_FOLDERS = ['shots', 'downloads'];

/** Where a result is in the file, with just enough to sort and count by. */
export interface ResultEntry {
  start: number;
  end: number;
  id: string;
  spec: string;
  status: Status;
  outcome?: Outcome;
  /** When it began. */
  time: number;
  ms: number;
  hasShots: boolean;
}

/** A run, loaded from its folder. Results stay on disk, and are read one at a time. */
export interface StoredRun {
  dir: string;
  overview: Overview;
  /** How much of `results.jsonl` has been read. */
  bytes: number;
  /** In the order that the tasks ended. */
  entries: ResultEntry[];
  read(entries: ResultEntry[]): Generator<TaskResult>;
}

/** A result that is in memory, and where it was written. */
export type KnownResult = KnownLine<TaskResult>;

export async function loadRun(dir: string, known?: KnownResult): Promise<StoredRun> {
  const manifest = readManifest(dir);
  const entries: ResultEntry[] = [];
  let model = totalUsage([]);
  let lastEnded = Date.parse(manifest.startedAt);
  for await (const { entry, result } of scanResults(dir, known)) {
    entries.push(entry);
    model = totalUsage([model, result.model]);
    lastEnded = Math.max(lastEnded, entry.time + entry.ms);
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
  const bytes = (entries.at(-1)?.end ?? -1) + 1;
  return { dir, overview, bytes, entries, read: (wanted) => readResults(dir, wanted, known) };
}

/** Skips an incomplete last line, which a killed process can leave. */
export async function* scanResults(
  dir: string,
  known?: KnownResult,
): AsyncGenerator<{ entry: ResultEntry; result: TaskResult }> {
  const file = join(dir, RESULTS_FILE);
  for await (const { number, start, end, value, isIncomplete } of readJsonLines(file, known)) {
    if (isIncomplete) return;
    const result: unknown = value;
    if (!isResult(result)) throw new DamagedFileError(`${file}:${number}`, "the line is not a task's result");
    const { id, spec, status, ms, startedAt, steps } = result;
    const [outcome, time] = [outcomeOf(result), Date.parse(startedAt)];
    const hasShots = steps.some((step) => step?.shot);
    yield { entry: { start, end, id, spec, status, outcome, time, ms, hasShots }, result };
  }
}

export function countStatuses(entries: ResultEntry[]): Record<Status, number> {
  const counts = { failed: 0, error: 0, passed: 0, skipped: 0 };
  for (const { status } of entries) counts[status]++;
  return counts;
}

/** Specs come in the order of their first entries. */
export function groupBySpec(entries: ResultEntry[]): Map<string, ResultEntry[]> {
  return groupedBy(entries, ({ spec }) => spec);
}

/** The results that passed. A task that was repeated gives only its first. */
export function firstPasses(entries: ResultEntry[]): ResultEntry[] {
  const passed = entries.filter(({ status }) => status === 'passed');
  return [...groupedBy(passed, ({ id }) => withoutRepeat(id)).values()].flatMap((repeats) =>
    repeats.slice(0, 1),
  );
}

function whyUnfinished({ summary, tasks }: Manifest, results: number): string | undefined {
  const missing = results < tasks ? ` No result for ${tasks - results} of ${counted(tasks, 'task')}.` : '';
  if (!summary) return `The run never ended: it was killed, or is still going.${missing}`;
  if (summary.trouble) return `The run stopped early.${missing} ${summary.trouble}`;
  if (summary.interrupted) return `The run was interrupted.${missing}`;
  return missing ? `The run ended early.${missing}` : undefined;
}

function isResult(value: unknown): value is TaskResult {
  if (!isRecord(value)) return false;
  const { id, spec, name, startedAt, status, ms, tags, outline, steps, logs, data, model } = value;
  return (
    [id, spec, name, startedAt].every((text) => typeof text === 'string') &&
    [tags, outline, steps, logs].every(Array.isArray) &&
    [data, model].every(isRecord) &&
    STATUSES.includes(status as Status) &&
    typeof ms === 'number'
  );
}

export function* readResults(
  dir: string,
  entries: Pick<ResultEntry, 'start' | 'end'>[],
  known?: KnownResult,
): Generator<TaskResult> {
  if (entries.length === 0) return;
  const fd = openSync(join(dir, RESULTS_FILE), 'r');
  try {
    for (const { start, end } of entries) {
      if (start === known?.start && end === known.end) {
        yield known.value;
        continue;
      }
      const line = Buffer.allocUnsafe(end - start);
      readSync(fd, line, 0, line.length, start);
      yield jsonIn(line) as unknown as TaskResult;
    }
  } finally {
    closeSync(fd);
  }
}

// `outcomes.jsonl`: how each task of a run ended, so that later runs need not read its results.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../../core/json.js';
import { withoutRepeat } from '../../core/repeats.js';
import { jsonLines } from '../disk.js';
import { combine, type Outcome } from '../outcomes.js';
import { readJsonLines } from '../read-json.js';
import { groupBySpec, RESULTS_FILE, type ResultEntry } from '../stored-run.js';

export const INDEX_FILE = 'outcomes.jsonl';

/** A task with all its repeats. */
export interface IndexedTask {
  id: string;
  outcome: Outcome;
  /** When it last began. A merge or a resume copies results, and this tells the copies. */
  time: number;
  /** Where its last result that passed with screenshots is. */
  pass?: { start: number; end: number };
}

/** By the spec's path. */
export type OutcomeIndex = Map<string, IndexedTask[]>;

export function indexOf(entries: ResultEntry[]): OutcomeIndex {
  return new Map([...groupBySpec(entries)].map(([spec, own]) => [spec, tasksIn(own)]));
}

function tasksIn(entries: ResultEntry[]): IndexedTask[] {
  const tasks = new Map<string, IndexedTask>();
  for (const { id: own, outcome, time, status, hasShots, start, end } of entries) {
    if (!outcome) continue;
    const id = withoutRepeat(own);
    const before = tasks.get(id);
    tasks.set(id, {
      id,
      outcome: combine(before?.outcome, outcome) ?? outcome,
      time: Math.max(time, before?.time ?? 0),
      pass: status === 'passed' && hasShots ? { start, end } : before?.pass,
    });
  }
  return [...tasks.values()];
}

/** An index counts only while the results have the size that it was made from. */
export function resultBytes(dir: string): number {
  return statSync(join(dir, RESULTS_FILE), { throwIfNoEntry: false })?.size ?? 0;
}

/** The first line names the specs, so that a run of other specs is not read further. Each then has a line. */
export function indexParts(index: OutcomeIndex, bytes: number): Generator<string> {
  return jsonLines([{ bytes, specs: [...index.keys()] }, ...index.values()]);
}

/** The wanted specs' part of a run's index. Undefined if it is missing, damaged or out of date. */
export async function readIndex(
  dir: string,
  isWanted: (spec: string) => boolean,
): Promise<OutcomeIndex | undefined> {
  const index: OutcomeIndex = new Map();
  let left: string[] | undefined;
  for await (const { value } of readJsonLines(join(dir, INDEX_FILE))) {
    if (left) {
      if (!Array.isArray(value) || !value.every(isRecord)) return undefined;
      index.set(left.shift() ?? '', value as unknown as IndexedTask[]);
    } else if (isRecord(value) && value.bytes === resultBytes(dir) && Array.isArray(value.specs)) {
      left = value.specs.map(String);
    } else return undefined;
    if (!left.some(isWanted)) return index;
  }
  return undefined;
}

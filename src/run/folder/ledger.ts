// Reads what a run's folder knows of its tasks. What a file has lost is made up from the others, or refused.
import { join } from 'node:path';
import { isRecord } from '../../core/json.js';
import type { Failure } from '../../core/results.js';
import { counted } from '../../core/text.js';
import { Damage, readJsonLines } from '../../report/read-json.js';
import { EVENTS_FILE, RETRIES_FILE, scanResults } from '../../report/stored-run.js';
import type { TaskRecord } from './roster.js';
import type { RunState } from './state.js';

/** A line for each task, with its id, its spec and its row's name. */
export const TASKS_FILE = 'tasks.jsonl';
/** The id of each task that has begun to act. */
export const MARKS_FILE = 'marks.jsonl';

export interface LedgerTask extends TaskRecord {
  /** Unknown if only a mark is left of it. */
  spec?: string;
  /** Version 1 only: the steps that it set about, as its events tell. */
  steps?: string[];
}

export interface Ledger {
  tasks: LedgerTask[];
  /** When its last task ended. */
  endedAt: number;
}

export async function readLedger(dir: string, state: RunState): Promise<Ledger> {
  const tasks = new Map<string, LedgerTask>();
  const taskOf = (id: string) => {
    const task = tasks.get(id) ?? { id, name: id };
    tasks.set(id, task);
    return task;
  };
  for await (const { value } of readJsonLines(join(dir, TASKS_FILE))) {
    const line = isRecord(value) ? value : {};
    const [id, spec, name, key, rest] = ['id', 'spec', 'name', 'key', 'rest'].map((field) =>
      typeof line[field] === 'string' ? line[field] : undefined,
    );
    if (id && spec && name) tasks.set(id, { id, spec, name, key, rest });
  }

  const marks = join(dir, MARKS_FILE);
  for await (const { number, value } of readJsonLines(marks)) {
    if (typeof value === 'string') taskOf(value).isMarked = true;
    // With a count, a line that cannot be read matters only if the count then falls short.
    else if (state.marks === undefined) throw new Damage(`${marks}:${number}`, "the line is not a task's id");
  }
  for (const id of state.all('acting')) taskOf(id).isMarked = true;

  let endedAt = 0;
  for await (const { entry, result } of scanResults(dir)) {
    const { id, spec, acted, error, startedAt, ms } = result;
    const task = Object.assign(taskOf(id), { spec });
    task.ending = { dir, id, entry, isInterrupted: error?.code === 'INTERRUPTED' };
    task.isMarked ||= acted;
    endedAt = Math.max(endedAt, Date.parse(startedAt) + ms || 0);
  }

  const all = [...tasks.values()];
  const lost = (state.marks ?? 0) - all.filter(({ isMarked }) => isMarked).length;
  if (lost > 0)
    throw new Damage(marks, `it has lost ${counted(lost, 'task')} that acted, and no other file tells which`);
  if (state.marks === undefined || all.some(({ spec }) => !spec)) await readEvents(dir, taskOf, state);

  for await (const { value } of readJsonLines(join(dir, RETRIES_FILE))) {
    const { id, error } = isRecord(value) ? value : {};
    const task = tasks.get(String(id));
    if (task && isRecord(error) && typeof error.message === 'string')
      task.retried = [...(task.retried ?? []), error as unknown as Failure];
  }
  return { tasks: [...tasks.values()], endedAt };
}

/** The events may be long, so they are read only for what nothing else tells. */
async function readEvents(dir: string, taskOf: (id: string) => LedgerTask, state: RunState): Promise<void> {
  for await (const { value } of readJsonLines(join(dir, EVENTS_FILE))) {
    const { type, task, taskId, id, phase } = isRecord(value) ? value : {};
    if (type === 'task.started' && isRecord(task)) taskOf(String(task.id)).spec ??= String(task.spec);
    if (type === 'step.entered' && phase === 'act' && state.marks === undefined) {
      const actor = taskOf(String(taskId));
      if (!actor.ending) actor.steps = [...(actor.steps ?? []), String(id)];
    }
  }
}

// Reads the tasks of one run folder. What a damaged file has lost is taken from the others, or the run is refused.
import { join } from 'node:path';
import { isRecord } from '../../core/json.js';
import type { Failure } from '../../core/results.js';
import { counted } from '../../core/text.js';
import { DamagedFileError, readJsonLines } from '../../report/read-json.js';
import { EVENTS_FILE, RETRIES_FILE, scanResults } from '../../report/stored-run.js';
import type { RunState } from './state.js';
import type { TaskRecord } from './task-table.js';

/** A line for each task, with its id, its spec and its row's name. */
export const TASKS_FILE = 'tasks.jsonl';
/** The id of each task that has begun to act. */
export const MARKS_FILE = 'marks.jsonl';

interface StoredTask extends TaskRecord {
  /** Unknown if only a mark is left of it. */
  spec?: string;
  /** Version 1 only: the steps whose action it began, from the events. */
  steps?: string[];
}

export interface StoredTasks {
  tasks: StoredTask[];
  /** When its last task ended. */
  endedAt: number;
}

export async function readStoredTasks(dir: string, state: RunState): Promise<StoredTasks> {
  const tasks = new Map<string, StoredTask>();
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
    else if (state.marks === undefined)
      throw new DamagedFileError(`${marks}:${number}`, "the line is not a task's id");
  }
  for (const id of state.all('acting')) taskOf(id).isMarked = true;

  let endedAt = 0;
  for await (const { entry, result } of scanResults(dir)) {
    const { id, spec, acted, error, startedAt, ms } = result;
    const task = Object.assign(taskOf(id), { spec });
    task.outcome = { dir, id, entry, isInterrupted: error?.code === 'INTERRUPTED' };
    task.isMarked ||= acted;
    endedAt = Math.max(endedAt, Date.parse(startedAt) + ms || 0);
  }

  const all = [...tasks.values()];
  const lost = (state.marks ?? 0) - all.filter(({ isMarked }) => isMarked).length;
  if (lost > 0)
    throw new DamagedFileError(
      marks,
      `it has lost ${counted(lost, 'task')} that acted, and no other file tells which`,
    );
  if (state.marks === undefined || all.some(({ spec }) => !spec)) await readEvents(dir, taskOf, state);

  for await (const { value } of readJsonLines(join(dir, RETRIES_FILE))) {
    const { id, error } = isRecord(value) ? value : {};
    const task = tasks.get(String(id));
    if (task && isRecord(error) && typeof error.message === 'string')
      task.retried = [...(task.retried ?? []), error as unknown as Failure];
  }
  return { tasks: [...tasks.values()], endedAt };
}

/** The events file may be large, so it is read only when the other files are not enough. */
async function readEvents(dir: string, taskOf: (id: string) => StoredTask, state: RunState): Promise<void> {
  for await (const { value } of readJsonLines(join(dir, EVENTS_FILE))) {
    const { type, task, taskId, id, phase } = isRecord(value) ? value : {};
    if (type === 'task.started' && isRecord(task)) taskOf(String(task.id)).spec ??= String(task.spec);
    if (type === 'step.entered' && phase === 'act' && state.marks === undefined) {
      const actor = taskOf(String(taskId));
      if (!actor.outcome) actor.steps = [...(actor.steps ?? []), String(id)];
    }
  }
}

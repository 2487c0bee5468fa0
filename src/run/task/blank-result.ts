// What is known of a task before it has run.

import type { TaskInfo, TaskResult } from '../../core/results.js';
import { compile, walk } from '../../machine/compile.js';
import { shownRow } from '../secrets/secret-columns.js';
import type { Task } from './types.js';

export function infoOf(task: Task): TaskInfo {
  const { id, spec } = task;
  return {
    id,
    spec: spec.path,
    name: spec.name,
    goal: spec.goal?.text,
    tags: spec.tags,
    row: shownRow(task),
  };
}

export function skippedTask(task: Task, reason?: string): TaskResult {
  const { states, cleanup } = compile(task.spec);
  const outline = walk([...states, ...cleanup]).map(({ state: { id, name }, depth }) => ({
    id,
    name,
    depth,
  }));
  const model = { calls: 0, inputTokens: 0, outputTokens: 0 };
  const startedAt = new Date().toISOString();
  return {
    ...infoOf(task),
    status: 'skipped',
    reason,
    healed: false,
    startedAt,
    ms: 0,
    data: {},
    outline,
    steps: [],
    logs: [],
    model,
  };
}

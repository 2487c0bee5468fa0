// Results for tasks that have not run, or whose process died.

import type { TaskError } from '../../core/errors.js';
import type { TaskInfo, TaskResult } from '../../core/results.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Settings } from '../../core/settings.js';
import { compile, walk } from '../../machine/compile.js';
import { toFailure } from '../../machine/step-record.js';
import { collectPasswords } from '../secrets/collect-passwords.js';
import { mask } from '../secrets/mask-result.js';
import { maskedRow } from '../secrets/secret-columns.js';
import { scopeFor } from './task-scope.js';
import type { Task } from './types.js';

export function infoOf(task: Task): TaskInfo {
  const { path, name, goal, tags } = task.spec;
  return { id: task.id, spec: path, name, goal: goal?.text, tags, row: maskedRow(task) };
}

export function blankResult(task: Task, reason?: string): TaskResult {
  const { states, cleanup } = compile(task.spec);
  const steps = walk([...states, ...cleanup]);
  const outline = steps.map(({ state: { id, name }, depth }) => ({ id, name, depth }));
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

export function skippedResult(task: Task, settings: Settings, reason?: string): TaskResult {
  return masked(blankResult(task, reason), task, settings);
}

export function errorResult(task: Task, settings: Settings, error: TaskError): TaskResult {
  return masked({ ...blankResult(task), status: error.status, error: toFailure(error) }, task, settings);
}

function masked(result: TaskResult, task: Task, settings: Settings): TaskResult {
  const redactor = new Redactor();
  collectPasswords(task.spec, scopeFor(task, settings, redactor), redactor);
  return mask(result, redactor);
}

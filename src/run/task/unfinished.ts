// Results for tasks that never got a page, or never came back from one.

import type { TaskError } from '../../core/errors.js';
import type { TaskResult } from '../../core/results.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Settings } from '../../core/settings.js';
import { toFailure } from '../../machine/step-record.js';
import { mask } from '../secrets/mask.js';
import { foreseePasswords } from '../secrets/passwords.js';
import { skippedTask } from './blank-result.js';
import { scopeFor } from './task-scope.js';
import type { Task } from './types.js';

export function unrunTask(task: Task, settings: Settings, reason?: string): TaskResult {
  return masked(skippedTask(task, reason), task, settings);
}

export function endedTask(task: Task, settings: Settings, error: TaskError): TaskResult {
  return masked({ ...skippedTask(task), status: error.status, error: toFailure(error) }, task, settings);
}

function masked(result: TaskResult, task: Task, settings: Settings): TaskResult {
  const redactor = new Redactor();
  foreseePasswords(task.spec, scopeFor(task, settings, redactor), redactor);
  return mask(result, redactor);
}

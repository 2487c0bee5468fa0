import { isSecretColumn } from '../../core/batch.js';
import { type JsonObject, mapText } from '../../core/json.js';
import { MASK, type Redactor } from '../../core/redact.js';
import type { TaskResult } from '../../core/results.js';
import type { Task } from '../task/task.js';

/** The task's row as reports and queue jobs may have it. */
export function shownRow({ row, spec: { rows } }: Task): JsonObject | undefined {
  if (!row || !rows) return undefined;
  return Object.fromEntries(
    Object.entries(row).map(([name, value]) => [
      name,
      isSecretColumn(name, rows) && value !== '' ? MASK : value,
    ]),
  );
}

function secretCells({ row = {}, spec: { rows } }: Task): JsonObject {
  return Object.fromEntries(Object.entries(row).filter(([name]) => rows && isSecretColumn(name, rows)));
}

export function keepRowSecrets(task: Task, redactor: Redactor): void {
  for (const cell of Object.values(secretCells(task))) {
    mapText(typeof cell === 'number' ? String(cell) : cell, (text) => {
      redactor.add(text);
      return text;
    });
  }
}

/** A column that one task typed into a password field is as secret in rows that never got that far. */
export class FoundSecrets {
  private readonly columns = new Set<string>();

  hide(result: TaskResult): TaskResult {
    if (!result.row) return result;
    const cells = Object.entries(result.row).map(([name, value]) => {
      const key = JSON.stringify([result.spec, name]);
      if (value === MASK) this.columns.add(key);
      return [name, this.columns.has(key) && value !== '' ? MASK : value];
    });
    return result.status === 'passed' ? result : { ...result, row: Object.fromEntries(cells) };
  }
}

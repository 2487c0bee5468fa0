import { isSecretColumn } from '../core/batch.js';
import { type JsonObject, mapText } from '../core/json.js';
import { MASK, type Redactor } from '../core/redact.js';
import type { Task } from './task.js';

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

export function secretCells({ row = {}, spec: { rows } }: Task): JsonObject {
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

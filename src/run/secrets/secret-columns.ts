import { isSecretColumn } from '../../core/batch.js';
import type { Json, JsonObject } from '../../core/json.js';
import { type Keeper, MASK } from '../../core/secrets/redactor.js';
import type { Task } from '../task/types.js';
import { passwordsIn } from './passwords.js';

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

function leavesOf(value: Json): string[] {
  if (value === null || typeof value === 'boolean') return [];
  return typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [String(value)];
}

export function keepRowSecrets(
  { row = {}, spec: { rows } }: Pick<Task, 'row' | 'spec'>,
  keeper: Keeper,
): void {
  for (const [name, cell] of Object.entries(row)) {
    const secrets = rows && isSecretColumn(name, rows) ? leavesOf(cell) : passwordsIn(cell);
    for (const secret of secrets) keeper.add(secret);
  }
}

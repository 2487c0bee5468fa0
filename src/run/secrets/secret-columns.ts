import { isSecretColumn } from '../../core/batch.js';
import type { Json, JsonObject } from '../../core/json.js';
import { MASK, type SecretCollector } from '../../core/secrets/redactor.js';
import type { Task } from '../task/types.js';
import { passwordsIn } from './collect-passwords.js';

/** The task's row as reports and queue jobs may have it. */
export function maskedRow({ row, spec: { rows } }: Task): JsonObject | undefined {
  if (!row || !rows) return undefined;
  const shown = (name: string, value: Json) => (isSecretColumn(name, rows) && value !== '' ? MASK : value);
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, shown(name, value)]));
}

function valuesIn(value: Json): string[] {
  if (value === null || typeof value === 'boolean') return [];
  return typeof value === 'object' ? Object.values(value).flatMap(valuesIn) : [String(value)];
}

export function collectRowSecrets(
  { row = {}, spec: { rows } }: Pick<Task, 'row' | 'spec'>,
  collector: SecretCollector,
): void {
  for (const [name, cell] of Object.entries(row)) {
    const secrets = rows && isSecretColumn(name, rows) ? valuesIn(cell) : passwordsIn(cell);
    for (const secret of secrets) collector.add(secret);
  }
}

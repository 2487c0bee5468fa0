import { randomBytes } from 'node:crypto';
import type { Redactor } from '../../core/secrets/redactor.js';
import type { Settings } from '../../core/settings.js';
import { Scope } from '../../core/values/scope.js';
import { keepRowSecrets } from '../secrets/secret-columns.js';
import type { Task } from './types.js';

export function scopeFor(task: Task, { env }: Settings, redactor: Redactor): Scope {
  const { secrets, vars, browser } = task.spec;
  keepRowSecrets(task, redactor);
  const values = Object.fromEntries(secrets.map((name) => [name, env[name] ?? '']));
  for (const value of Object.values(values)) redactor.add(value);
  // Sweden writes dates as ISO does. The day is the one that the page is living in.
  const today = new Date().toLocaleDateString('sv-SE', { timeZone: browser.timezone });
  return Scope.forTask(
    { id: `t${randomBytes(5).toString('hex')}`, secrets: values, row: task.row, today },
    vars,
  );
}

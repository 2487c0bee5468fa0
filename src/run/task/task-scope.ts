import { randomBytes } from 'node:crypto';
import type { BrowserOptions } from '../../core/browser-options.js';
import type { Redactor } from '../../core/secrets/redactor.js';
import type { Settings } from '../../core/settings.js';
import { readClock } from '../../core/values/clock.js';
import { Scope } from '../../core/values/scope.js';
import { collectRowSecrets } from '../secrets/secret-columns.js';
import type { Task } from './types.js';

export function scopeFor(task: Task, { env }: Settings, redactor: Redactor): Scope {
  const { secrets, vars, browser } = task.spec;
  collectRowSecrets(task, redactor);
  const values = Object.fromEntries(secrets.map((name) => [name, env[name] ?? '']));
  for (const value of [...Object.values(values), ...(task.setup?.secrets ?? [])]) redactor.add(value);
  const today = todayIn(browser);
  const id = `t${randomBytes(5).toString('hex')}`;
  const scope = Scope.forTask({ id, secrets: values, row: task.row, setup: task.setup?.data, today }, vars);
  return task.savesInto ? scope.savingInto(task.savesInto) : scope;
}

/** The ISO date in the page's time zone. `Intl` is slow to set up, so the machine's own zone does without it. */
function todayIn({ timezone: timeZone, clock = '' }: BrowserOptions): string {
  const now = new Date(readClock(clock, timeZone) ?? Date.now());
  // The Swedish format is the ISO format.
  if (timeZone) return now.toLocaleDateString('sv-SE', { timeZone });
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate())).toISOString().slice(0, 10);
}

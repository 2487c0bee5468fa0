// Finds the secrets of a spec and its rows before any task runs.

import { randomUUID } from 'node:crypto';
import { filledIn } from '../../browser/launch/context-options.js';
import { UsageError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import type { SecretCollector } from '../../core/secrets/redactor.js';
import { isCommonWord } from '../../core/secrets/secret-set.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import { ifKnown, Scope } from '../../core/values/scope.js';
import { collectPasswords } from './collect-passwords.js';
import { SecretRegistry } from './registry.js';
import { collectRowSecrets } from './secret-columns.js';

/** No task has this id, so what is made from it matches nothing. */
const NO_TASK = { id: randomUUID(), today: '2000-01-01' };

/** Collects the secrets of one task. `typesPassword` knows the steps that typed a password in earlier tasks. */
export function collectSecrets(
  { spec, row }: { spec: Spec; row?: JsonObject },
  env: Settings['env'],
  collector: SecretCollector,
  typesPassword: (step: Step) => boolean = () => false,
): void {
  const secrets = Object.fromEntries(spec.secrets.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
  for (const value of Object.values<string>(secrets)) collector.add(value);
  collectRowSecrets({ spec, row }, collector);
  const scope = Scope.forTask({ ...NO_TASK, secrets, row }, spec.vars);
  ifKnown(() => filledIn(spec.browser, scope, collector));
  for (const { step, value } of collectPasswords(spec, scope, collector))
    if (typesPassword(step)) collector.add(value() ?? '');
}

/** Registers and returns the secrets that need no row. A common word in the spec is masked only in its own tasks. */
export function registerSpec(
  spec: Spec,
  env: Settings['env'],
  registry: SecretRegistry,
  typesPassword?: (step: Step) => boolean,
): Set<string> {
  const found = new Set<string>();
  collectSecrets({ spec }, env, found, typesPassword);
  const declared = spec.secrets.map((name) => env[name]);
  for (const secret of found) if (declared.includes(secret) || !isCommonWord(secret)) registry.add(secret);
  return found;
}

/** A registry with the secrets of the settings and the specs, but not of their rows. */
export function registryFor(specs: Spec[], settings: Settings): SecretRegistry {
  const registry = new SecretRegistry(settings);
  for (const spec of specs) registerSpec(spec, settings.env, registry);
  return registry;
}

/** The rows of a file or list. Unreadable rows are ignored here, and refused when the run is prepared. */
export async function* rowsOf({ rows }: Spec): AsyncGenerator<JsonObject> {
  if (!rows || rows.source.kind === 'result' || rows.source.kind === 'crawl') return;
  const { readRows } = await import('../../spec/rows/read.js');
  try {
    yield* readRows(rows);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
  }
}

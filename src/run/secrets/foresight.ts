// The secrets that follow from a spec and its rows, before any task has run.

import { randomUUID } from 'node:crypto';
import { filledIn } from '../../browser/launch/context-options.js';
import { UsageError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import type { Keeper } from '../../core/secrets/redactor.js';
import { isEverydayWord } from '../../core/secrets/secret-set.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import { Scope } from '../../core/values/scope.js';
import { ifKnown } from '../../spec/hosts.js';
import { foreseePasswords } from './passwords.js';
import { Registry } from './registry.js';
import { keepRowSecrets } from './secret-columns.js';

/** No task has this id, so what is made from it matches nothing. */
const NO_TASK = { id: randomUUID(), today: '2000-01-01' };

/** Keeps the secrets of one task. `typesPassword` tells of the steps that earlier tasks have shown to. */
export function foreseeSecrets(
  { spec, row }: { spec: Spec; row?: JsonObject },
  env: Settings['env'],
  keeper: Keeper,
  typesPassword: (step: Step) => boolean = () => false,
): void {
  const secrets = Object.fromEntries(spec.secrets.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
  for (const value of Object.values<string>(secrets)) keeper.add(value);
  keepRowSecrets({ spec, row }, keeper);
  const scope = Scope.forTask({ ...NO_TASK, secrets, row }, spec.vars);
  ifKnown(() => filledIn(spec.browser, scope, keeper));
  for (const { step, value } of foreseePasswords(spec, scope, keeper))
    if (typesPassword(step)) keeper.add(value() ?? '');
}

/** Registers and gives those that need no row. An everyday word that is written in the spec stays its own. */
export function registerSpec(
  spec: Spec,
  env: Settings['env'],
  registry: Registry,
  typesPassword?: (step: Step) => boolean,
): Set<string> {
  const found = new Set<string>();
  foreseeSecrets({ spec }, env, found, typesPassword);
  const declared = spec.secrets.map((name) => env[name]);
  for (const secret of found) if (declared.includes(secret) || !isEverydayWord(secret)) registry.add(secret);
  return found;
}

/** Has the settings' secrets and the specs', and none of their rows'. */
export function registryFor(specs: Spec[], settings: Settings): Registry {
  const registry = new Registry(settings);
  for (const spec of specs) registerSpec(spec, settings.env, registry);
  return registry;
}

/** Those of its file or list. Rows that cannot be read are refused by whoever would run them. */
export async function* rowsOf({ rows }: Spec): AsyncGenerator<JsonObject> {
  if (!rows || rows.source.kind === 'result') return;
  const { readRows } = await import('../../spec/rows/read.js');
  try {
    yield* readRows(rows);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
  }
}

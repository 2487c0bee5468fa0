// Runs the real checks again, on stored data.

import { type CitationOptions, observeCitationData } from '../checks/citations/index.js';
import type { CheckContext } from '../checks/definition.js';
import { checkDefinition } from '../checks/index.js';
import { TaskError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { TaskResult } from '../core/results.js';
import { MASK } from '../core/secrets/redactor.js';
import type { Spec } from '../core/spec.js';
import type { Check } from '../core/step.js';
import { Scope } from '../core/values/scope.js';
import type { ScopedCheck } from './spec-analysis.js';

/** Stored data has the mask where a secret was, so the mask stands for each secret. */
export function scopeOf(spec: Spec, { row, values }: TaskResult, data: JsonObject): Scope {
  const secrets = Object.fromEntries(spec.secrets.map((name) => [name, MASK]));
  return Scope.forTask({ id: '', today: '', ...values, secrets, row }, spec.vars).savingInto(data);
}

export const citationsIn = ({ args }: Check) => (args as { citations?: CitationOptions }).citations;

export function readsData(check: Check): boolean {
  return citationsIn(check) !== undefined || checkDefinition(check).reads === 'data';
}

/** Also false for a check that cannot run, because its task would not pass either. */
export async function holds(check: Check, scopes: () => Scope[]): Promise<boolean> {
  const citations = citationsIn(check);
  try {
    for (const scope of scopes()) {
      const seen = citations
        ? observeCitationData(citations, scope)
        : await checkDefinition(check).observe(check.args, { scope } as CheckContext);
      if (!seen.holds) return false;
    }
    return true;
  } catch (error) {
    if (error instanceof TaskError) return false;
    throw error;
  }
}

export async function allowsPass({ check, role, scopesIn }: ScopedCheck, task: Scope): Promise<boolean> {
  return (await holds(check, () => scopesIn(task))) !== (role === 'failIf');
}

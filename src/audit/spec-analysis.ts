// Finds which step saves each value, and which checks see the value afterwards.

import type { Field } from '../core/field.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Spec } from '../core/spec.js';
import type { Check, Step, Subflow } from '../core/step.js';
import type { Scope } from '../core/values/scope.js';
import type { AskField } from '../extract/ask/ask-field.js';
import { behaviourOf } from '../verbs/index.js';

export interface Origin {
  step: Step;
  /** The step's position in the task. An earlier check never sees the value. */
  order: number;
  field?: Field | AskField;
  /** What each round of a `forEach` saves. */
  inner?: Origins;
}

export type Origins = Map<string, Origin>;

/** The scopes that a check runs in: one for each round of the loops around it. */
type Scopes = (task: Scope) => Scope[];

export interface ScopedCheck {
  check: Check;
  order: number;
  /** An `expect` is part of its step, which may be skipped. */
  role: 'accept' | 'failIf' | 'expect' | 'conditional';
  scopesIn: Scopes;
}

export interface SpecAnalysis {
  origins: Origins;
  checks: ScopedCheck[];
  steps: Step[];
}

interface StepArgs {
  extract?: Record<string, Field | AskField>;
  save?: string;
  clipboard?: string;
  forEach?: Json;
  flow?: Subflow;
  vars?: JsonObject;
}

export const argsOf = (step: Step) => (step.args ?? {}) as StepArgs;

export function analyseSpec(spec: Spec): SpecAnalysis {
  const analysis: SpecAnalysis = { origins: new Map(), checks: [], steps: [] };
  const walk = (steps: Step[], origins: Origins, scopesIn: Scopes, mayBeSkipped: boolean) => {
    for (const step of steps) {
      const { extract = {}, save, clipboard, forEach } = argsOf(step);
      const order = analysis.steps.push(step);
      const isConditional = mayBeSkipped || step.if !== undefined || step.optional === true;
      const inner: Origins | undefined = forEach && save ? new Map() : undefined;
      for (const [name, field] of Object.entries(extract)) origins.set(name, { step, order, field });
      for (const name of [save, clipboard]) if (name) origins.set(name, { step, order, inner });

      const behaviour = behaviourOf(step);
      if ('children' in behaviour) {
        const rounds = (task: Scope) => scopesIn(task).flatMap((scope) => roundsOf(step, scope));
        walk(behaviour.children(step.args), inner ?? origins, rounds, isConditional);
      }
      const own = behaviour.checks?.(step.args, step.at) ?? checksIn(step.args);
      const role = isConditional ? 'conditional' : 'expect';
      for (const check of [...own, ...(step.expect ?? [])])
        analysis.checks.push({ check, order: analysis.steps.length, role, scopesIn });
    }
  };
  const scopesIn = (task: Scope) => [task];
  walk(spec.steps, analysis.origins, scopesIn, false);
  for (const role of ['accept', 'failIf'] as const)
    for (const check of spec[role]) analysis.checks.push({ check, order: Infinity, role, scopesIn });
  return analysis;
}

function roundsOf(step: Step, scope: Scope): Scope[] {
  const { flow, vars = {}, forEach, save } = argsOf(step);
  if (flow) return [scope.withVars(vars, flow.vars)];
  if (!forEach) return [scope];
  const rounds = [scope.fill(forEach)].flat().map((item) => scope.withItem(item, forEach));
  // Without `save`, each round overwrites what the one before it read.
  if (!save) return rounds.slice(-1);
  const records = (scope.data[save] ?? []) as JsonObject[];
  return rounds.map((round, index) => round.savingInto(records[index] ?? {}));
}

/** The checks of `wait` and `until`. Nested steps are visited separately, and a login's checks see no data. */
function checksIn(args: unknown): Check[] {
  if (typeof args !== 'object' || args === null || 'verb' in args || 'session' in args) return [];
  return 'kind' in args && 'args' in args ? [args as Check] : Object.values(args).flatMap(checksIn);
}

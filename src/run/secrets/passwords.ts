import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import { isPasswordName } from '../../core/names/password.js';
import type { Redactor } from '../../core/redact.js';
import type { Session } from '../../core/session.js';
import type { Spec, Step, Subflow, Template } from '../../core/spec.js';
import type { Target } from '../../core/target.js';
import type { Scope } from '../../core/values/scope.js';
import { ifKnown } from '../../spec/hosts.js';
import { behaviourOf } from '../../steps/index.js';

interface Args {
  fill?: Target;
  with?: Template;
  totp?: Template;
  flow?: Subflow;
  vars?: JsonObject;
  session?: Session;
}

function passwordsIn(value: Json | undefined, name = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => passwordsIn(item, name));
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => passwordsIn(item, key));
  return typeof value === 'string' && isPasswordName(name) ? [value] : [];
}

/** A value that a step will type into a field whose name does not say what it is. */
export interface Unproven {
  step: Step;
  value: string;
}

/** Tells the redactor of the values that a field or a var names as passwords. Gives the others that will be typed. */
export function foreseePasswords(spec: Spec, scope: Scope, redactor: Redactor): Unproven[] {
  return foresee([...spec.steps, ...spec.cleanup], scope, redactor);
}

function foresee(steps: Step[], scope: Scope, redactor: Redactor): Unproven[] {
  for (const password of passwordsIn(ifKnown(() => scope.vars))) redactor.add(password);
  const inside = (passed: JsonObject, file: Subflow) =>
    ifKnown(() => scope.withVars(passed, file.vars)) ?? scope;
  return steps.flatMap((step) => {
    const { fill, with: typed, totp, flow, vars = {}, session } = step.args as Args;
    const behaviour = behaviourOf(step);
    // A login's steps are not reported, so nothing has to wait for what they type.
    if (session?.login) foresee(session.login.steps, inside(session.vars ?? {}, session.login), redactor);
    if ('children' in behaviour)
      return foresee(behaviour.children(step.args), flow ? inside(vars, flow) : scope, redactor);

    const value = fill && ifKnown(() => scope.text(totp ?? typed ?? ''));
    if (!value) return [];
    if (!totp && !fill.some((entry) => isPasswordName(entry.name ?? entry.value))) return { step, value };
    redactor.add(value);
    return [];
  });
}

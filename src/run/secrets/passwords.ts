import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import { isPasswordName } from '../../core/names/password.js';
import type { Keeper } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';
import type { Session, Step, Subflow } from '../../core/step.js';
import type { Target } from '../../core/target.js';
import { renderAddress } from '../../core/values/render.js';
import type { Scope } from '../../core/values/scope.js';
import type { Template } from '../../core/values/template.js';
import { ifKnown } from '../../spec/hosts.js';
import { behaviourOf } from '../../verbs/index.js';
import { keysIn, loginsIn, secretsInAddress } from './addresses.js';

interface Args {
  fill?: Target;
  with?: Template;
  totp?: Template;
  goto?: Template;
  flow?: Subflow;
  vars?: JsonObject;
  session?: Session;
}

/** The values that are named as passwords, and the passwords in addresses, at any depth. */
export function passwordsIn(value: Json | undefined, name = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => passwordsIn(item, name));
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => passwordsIn(item, key));
  if (typeof value !== 'string') return [];
  return isPasswordName(name) ? [value] : loginsIn(value);
}

/** A step that will type into a field whose name does not say what it is. */
export interface Unproven {
  step: Step;
  /** Undefined if only the running task can tell. */
  value(): string | undefined;
  /** It is a login's, whose steps are not reported. */
  isUnseen?: boolean;
}

/** Keeps the values that a field, a var or an address shows to be passwords. Gives the steps that type others. */
export function foreseePasswords(spec: Spec, scope: Scope, keeper: Keeper): Unproven[] {
  for (const secret of secretsInAddress(spec.baseUrl)) keeper.add(secret);
  return foresee([...spec.steps, ...spec.cleanup], scope, keeper);
}

function foresee(steps: Step[], scope: Scope, keeper: Keeper): Unproven[] {
  for (const password of passwordsIn(ifKnown(() => scope.vars))) keeper.add(password);
  const inside = (passed: JsonObject, file: Subflow) =>
    ifKnown(() => scope.withVars(passed, file.vars)) ?? scope;
  return steps.flatMap((step): Unproven[] => {
    const { fill, with: typed, totp, goto, flow, vars = {}, session } = step.args as Args;
    const behaviour = behaviourOf(step);
    for (const secret of secretsOfPage(goto ?? session?.url, scope)) keeper.add(secret);
    if (session?.login) {
      const unproven = foresee(session.login.steps, inside(session.vars ?? {}, session.login), keeper);
      return unproven.map((each) => ({ ...each, isUnseen: true }));
    }
    if ('children' in behaviour)
      return foresee(behaviour.children(step.args), flow ? inside(vars, flow) : scope, keeper);
    if (!fill) return [];

    const value = () => ifKnown(() => scope.text(totp ?? typed ?? ''));
    if (!totp && !fill.some((entry) => isPasswordName(entry.name ?? entry.value))) return [{ step, value }];
    keeper.add(value() ?? '');
    return [];
  });
}

/** The query of a row's address is the row's data, until its column is marked as secret. */
function secretsOfPage(template: Template | undefined, scope: Scope): string[] {
  const address = template && ifKnown(() => renderAddress(template, scope));
  if (!address) return [];
  const keys = keysIn(address);
  return [...loginsIn(address), ...(keys.length > 0 && scope.isFromPage(template, ['row']) ? [] : keys)];
}

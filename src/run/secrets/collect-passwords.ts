import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import { isPasswordName } from '../../core/names/password.js';
import type { SecretCollector } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';
import type { Session, Step, Subflow } from '../../core/step.js';
import type { Target } from '../../core/target.js';
import { renderAddress } from '../../core/values/render.js';
import type { Scope } from '../../core/values/scope.js';
import { ifKnown } from '../../core/values/scope.js';
import type { Template } from '../../core/values/template.js';
import { behaviourOf } from '../../verbs/index.js';
import { queryKeysIn, secretsInUrl, urlPasswordsIn } from './url-secrets.js';

interface Args {
  fill?: Target;
  with?: Template;
  totp?: Template;
  flow?: Subflow;
  vars?: JsonObject;
  session?: Session;
}

/** The values that are named as passwords, and the passwords in URLs, at any depth. */
export function passwordsIn(value: Json | undefined, name = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => passwordsIn(item, name));
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => passwordsIn(item, key));
  if (typeof value !== 'string') return [];
  return isPasswordName(name) ? [value] : urlPasswordsIn(value);
}

/** A step that will type into a field whose name does not say what it is. */
interface UnknownField {
  step: Step;
  /** Undefined if only the running task can tell. */
  value(): string | undefined;
  /** It is in a login file, whose steps are not reported. */
  isUnreported?: boolean;
}

/** Collects the passwords that a field's name, a var or a URL reveals. Returns the other steps that type a value. */
export function collectPasswords(spec: Spec, scope: Scope, collector: SecretCollector): UnknownField[] {
  for (const secret of secretsInUrl(spec.baseUrl)) collector.add(secret);
  return collectFrom([...spec.steps, ...spec.cleanup], scope, collector);
}

function collectFrom(steps: Step[], scope: Scope, collector: SecretCollector): UnknownField[] {
  for (const password of passwordsIn(ifKnown(() => scope.vars))) collector.add(password);
  const inside = (passed: JsonObject, file: Subflow) =>
    ifKnown(() => scope.withVars(passed, file.vars)) ?? scope;
  return steps.flatMap((step): UnknownField[] => {
    const { fill, with: typed, totp, flow, vars = {}, session } = step.args as Args;
    const behaviour = behaviourOf(step);
    for (const secret of secretsOfUrl(behaviour.address?.(step.args) ?? session?.url, scope))
      collector.add(secret);
    if (session?.login) {
      const unknownFields = collectFrom(
        session.login.steps,
        inside(session.vars ?? {}, session.login),
        collector,
      );
      return unknownFields.map((each) => ({ ...each, isUnreported: true }));
    }
    if ('children' in behaviour)
      return collectFrom(behaviour.children(step.args), flow ? inside(vars, flow) : scope, collector);
    if (!fill) return [];

    const value = () => ifKnown(() => scope.text(totp ?? typed ?? ''));
    if (!totp && !fill.some((entry) => isPasswordName(entry.name ?? entry.value))) return [{ step, value }];
    collector.add(value() ?? '');
    return [];
  });
}

/** The query of a URL from a row is data, unless its column is marked as secret. */
function secretsOfUrl(template: Template | undefined, scope: Scope): string[] {
  const address = template && ifKnown(() => renderAddress(template, scope));
  if (!address) return [];
  const keys = queryKeysIn(address);
  return [
    ...urlPasswordsIn(address),
    ...(keys.length > 0 && scope.isFromPage(template, ['row']) ? [] : keys),
  ];
}

import { hostOf } from '../core/hosts.js';
import { type JsonObject, mapText } from '../core/json.js';
import type { Spec } from '../core/spec.js';
import type { Step, Subflow } from '../core/step.js';
import { ifKnown, Scope } from '../core/values/scope.js';
import { asTemplate } from '../core/values/template.js';
import { behaviourOf } from '../verbs/index.js';

/** The hosts that a spec's author wrote: in `baseUrl`, and in addresses that start with text or vars. */
export function hostsOf({ baseUrl = '', vars, steps, cleanup, crawl }: Spec): string[] {
  const scope = Scope.forTask({ id: '', secrets: {}, today: '2000-01-01' }, vars);
  const start = ifKnown(() => scope.label(crawl?.start ?? '')) ?? '';
  const addresses = [baseUrl, start, ...addressesIn([...steps, ...cleanup], scope)];
  const hosts = addresses.map(hostOf);
  return [...new Set(hosts)].filter((host) => host !== '' && !host.includes('$'));
}

function addressesIn(steps: Step[], scope: Scope): string[] {
  return steps.flatMap((step) => {
    const behaviour = behaviourOf(step);
    if ('children' in behaviour) return addressesIn(behaviour.children(step.args), scopeInside(step, scope));
    const [address, session] = [behaviour.address?.(step.args), behaviour.session?.(step.args)];
    if (session?.login)
      return addressesIn(
        [{ ...step, verb: 'use', args: { flow: session.login, vars: session.vars } }],
        scope,
      );
    return address === undefined ? [] : (ifKnown(() => scope.label(address)) ?? []);
  });
}

export function scopeInside({ args }: Step, scope: Scope): Scope {
  const { flow, vars = {} } = args as { flow?: Subflow; vars?: JsonObject };
  if (!flow) return scope;
  const passed = Object.entries(vars).map(([name, value]) => [
    name,
    ifKnown(() => mapText(scope.fill(value), asTemplate)) ?? '',
  ]);
  return scope.withVars(Object.fromEntries(passed), flow.vars);
}

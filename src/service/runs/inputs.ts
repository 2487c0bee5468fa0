// The vars that a caller may set in a served spec, and what they must not change.

import { isOwnHost } from '../../core/hosts.js';
import type { JsonObject } from '../../core/json.js';
import type { Spec } from '../../core/spec.js';
import { ifKnown } from '../../core/values/scope.js';
import { holdsCredentials, redactorFor, scopeWithoutSecrets } from '../credentials.js';
import { ServiceError } from '../errors.js';
import type { ServedSpec } from '../folder.js';

interface Input {
  name: string;
  required: boolean;
  /** Left out for a spec with credentials, where any default may be one. */
  default?: string;
}

/** A var that is a list or a mapping keeps its written value. */
export function inputsOf({ spec, required }: ServedSpec): Input[] {
  const showsDefaults = !holdsCredentials(spec);
  return Object.entries(spec.vars).flatMap(([name, value]) => {
    if (typeof value !== 'string') return [];
    const isRequired = required.includes(name);
    return { name, required: isRequired, default: showsDefaults && !isRequired ? value : undefined };
  });
}

export function varsFor(served: ServedSpec, given: JsonObject): Record<string, string> {
  const inputs = inputsOf(served);
  const refuse = (message: string) => {
    const names = inputs.map(({ name }) => name).join(', ') || 'none';
    return new ServiceError('BAD_REQUEST', `${message} The vars of ${served.path} are: ${names}.`);
  };
  const entries = Object.entries(given).filter(([, value]) => value !== null);
  for (const [name, value] of entries) {
    if (!inputs.some((input) => input.name === name)) throw refuse(`There is no var "${name}" to set.`);
    if (typeof value === 'object') throw refuse(`The var "${name}" takes text.`);
  }
  const missing = served.required.find((name) => !entries.some(([each]) => each === name));
  if (missing) throw refuse(`The var "${missing}" has no default, and must be given.`);
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

const proxyOf = (spec: Spec) =>
  JSON.stringify(ifKnown(() => scopeWithoutSecrets(spec).fill({ ...spec.browser.proxy })));

/** Rejects vars that change a spec's hosts or proxy. `NetworkGuard` covers what shows only at run time. */
export function refuseNewHosts(written: Spec, filled: Spec): void {
  const newHost = filled.hosts.find(
    (host) => !isOwnHost(`http://${host}`, written.hosts) && !written.hosts.includes(host),
  );
  const isProxied = proxyOf(filled) !== proxyOf(written);
  if (newHost === undefined && !isProxied) return;
  throw new ServiceError(
    'FORBIDDEN',
    `This spec has secrets, headers or a login, so vars may not take it ${newHost ? `to ${newHost}` : 'through another proxy'}. Write that in the spec, or in a profile of the config.`,
  );
}

/** Its name and goal. A goal may be written with a password in it. */
export function aboutSpec(spec: Spec): { name: string; goal?: string } {
  const redactor = redactorFor(spec);
  return { name: redactor.text(spec.name), goal: spec.goal && redactor.text(spec.goal.text) };
}

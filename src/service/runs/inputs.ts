// What a caller may put into a served spec, and what that must not change.
import { isOwnHost } from '../../core/hosts.js';
import type { JsonObject } from '../../core/json.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';
import { foreseePasswords } from '../../run/secrets/passwords.js';
import { ifKnown } from '../../spec/hosts.js';
import { holdsCredentials, scopeWithoutSecrets } from '../credentials.js';
import { ServiceError } from '../errors.js';
import type { Served } from '../folder.js';

export interface Input {
  name: string;
  required: boolean;
  /** Left out for a spec with credentials, where any default may be one. */
  default?: string;
}

/** A var that is a list or a mapping keeps its written value. */
export function inputsOf({ spec, required }: Served): Input[] {
  const showsDefaults = !holdsCredentials(spec);
  return Object.entries(spec.vars).flatMap(([name, value]) => {
    if (typeof value !== 'string') return [];
    const isRequired = required.includes(name);
    return { name, required: isRequired, default: showsDefaults && !isRequired ? value : undefined };
  });
}

export function varsFor(served: Served, given: JsonObject): Record<string, string> {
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

/** Refuses vars that change where a spec is seen to go. What shows only as it runs is for the wall. */
export function refuseNewHosts(written: Spec, filled: Spec): void {
  const stray = filled.hosts.find(
    (host) => !isOwnHost(`http://${host}`, written.hosts) && !written.hosts.includes(host),
  );
  const isProxied = proxyOf(filled) !== proxyOf(written);
  if (stray === undefined && !isProxied) return;
  throw new ServiceError(
    'FORBIDDEN',
    `This spec has secrets, headers or a login, so vars may not take it ${stray ? `to ${stray}` : 'through another proxy'}. Write that in the spec, or in a profile of the config.`,
  );
}

/** Its name and goal. A goal may be written with a password in it. */
export function aboutSpec(spec: Spec): { name: string; goal?: string } {
  const redactor = new Redactor();
  foreseePasswords(spec, scopeWithoutSecrets(spec), redactor);
  return { name: redactor.text(spec.name), goal: spec.goal && redactor.text(spec.goal.text) };
}

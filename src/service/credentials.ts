import { filledIn } from '../browser/launch/context-options.js';
import type { Rows } from '../core/batch.js';
import { mentionsPassword } from '../core/names/password.js';
import { Redactor } from '../core/secrets/redactor.js';
import type { Spec } from '../core/spec.js';
import { ifKnown, Scope } from '../core/values/scope.js';
import { stepsOf } from '../machine/compile.js';
import { collectPasswords } from '../run/secrets/collect-passwords.js';
import { behaviourOf } from '../verbs/index.js';

/** A scope with blank secrets, for resolving a spec's values without the environment. */
export function scopeWithoutSecrets({ secrets, vars }: Spec): Scope {
  const blanks = Object.fromEntries(secrets.map((name) => [name, '']));
  return Scope.forTask({ id: '', secrets: blanks, today: '2000-01-01' }, vars);
}

/** Masks the passwords that are written in the spec itself. */
export function redactorFor(spec: Spec): Redactor {
  const { httpCredentials, clientCertificates } = spec.browser;
  const redactor = new Redactor();
  collectPasswords(spec, scopeWithoutSecrets(spec), redactor);
  ifKnown(() => filledIn({ httpCredentials, clientCertificates }, scopeWithoutSecrets(spec), redactor));
  return redactor;
}

export const writesPassword = (spec: Spec) => !redactorFor(spec).isEmpty;

/** Whether it uses the machine's environment variables or saved logins. */
export function usesOwnersSecrets(spec: Spec): boolean {
  return spec.secrets.length > 0 || stepsOf(spec).some((step) => behaviourOf(step).session);
}

export function hasSecretColumn({ secret, columns }: Rows): boolean {
  return secret.length > 0 || columns.some(({ name }) => mentionsPassword(name));
}

export function holdsCredentials(spec: Spec): boolean {
  const { browser, rows } = spec;
  return (
    Boolean(browser.headers || browser.proxy || browser.httpCredentials || browser.clientCertificates) ||
    Boolean(rows && hasSecretColumn(rows)) ||
    usesOwnersSecrets(spec) ||
    writesPassword(spec)
  );
}

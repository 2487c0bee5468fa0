import type { Rows } from '../core/batch.js';
import { Redactor } from '../core/secrets/redactor.js';
import type { Spec } from '../core/spec.js';
import { Scope } from '../core/values/scope.js';
import { stepsOf } from '../machine/compile.js';
import { foreseePasswords } from '../run/secrets/passwords.js';
import { behaviourOf } from '../verbs/index.js';

/** For what can be known of a spec's values without its environment. */
export function scopeWithoutSecrets({ secrets, vars }: Spec): Scope {
  const blanks = Object.fromEntries(secrets.map((name) => [name, '']));
  return Scope.forTask({ id: '', secrets: blanks, today: '2000-01-01' }, vars);
}

export function writesPassword(spec: Spec): boolean {
  const redactor = new Redactor();
  foreseePasswords(spec, scopeWithoutSecrets(spec), redactor);
  return !redactor.isEmpty;
}

/** Whether it draws on the machine's environment or its saved logins. */
export function usesOwnersSecrets(spec: Spec): boolean {
  return spec.secrets.length > 0 || stepsOf(spec).some((step) => behaviourOf(step).session);
}

export function hasSecretColumn({ secret, columns }: Rows): boolean {
  return secret.length > 0 || columns.some(({ name }) => /password|passwd|passphrase|pwd|密码/i.test(name));
}

export function holdsCredentials(spec: Spec): boolean {
  const { browser, rows } = spec;
  return (
    Boolean(browser.headers || browser.proxy || (rows && hasSecretColumn(rows))) ||
    usesOwnersSecrets(spec) ||
    writesPassword(spec)
  );
}

import { UsageError } from '../../core/errors.js';
import { Redactor } from '../../core/secrets/redactor.js';
import { urlPasswordsIn } from './url-secrets.js';

/** Also masks the passwords of the text's own URLs: before the specs have loaded, no secret is registered. */
export function maskMessage(text: string, redactor = new Redactor()): string {
  for (const password of urlPasswordsIn(text)) redactor.add(password);
  return redactor.message(text);
}

/** Masks an error that will end the command, and may quote a row, the config or what the `server` printed. */
export function maskError(error: unknown, redactor = new Redactor()): unknown {
  const hide = (text: string) => maskMessage(text, redactor);
  if (error instanceof UsageError) {
    return new UsageError(
      error.problems.map(({ message, at }) => ({
        at: at && { ...at, source: hide(at.source) },
        message: hide(message),
      })),
    );
  }
  if (!(error instanceof Error)) return error;
  const { message, stack = '' } = error;
  // Some errors, such as an abort's, only have a getter for it.
  const masked = (text: string) => ({ value: hide(text), configurable: true, writable: true });
  return Object.defineProperties(error, { message: masked(message), stack: masked(stack) });
}

import { selectAll } from './css.js';
import { isVisible } from './visibility/visibility.js';

/** A form that changes a password has more than one such field, or marks it as new. */
export function asksForPassword(): boolean {
  const [only, ...more] = selectAll(document, 'input[type=password i]').filter(isVisible);
  return only !== undefined && more.length === 0 && !only.matches('[autocomplete$=new-password i]');
}

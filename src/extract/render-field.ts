import { wholeNumber } from '../checks/matchers.js';
import type { Field } from '../core/field.js';
import { renderPattern, renderTarget } from '../core/values/render.js';
import type { Scope } from '../core/values/scope.js';

/** The field with its values filled in, at every depth. */
export function renderField(field: Field, scope: Scope): Field {
  if ('page' in field) return field;
  const max = field.max && String(wholeNumber(field.max, scope));
  const next = Array.isArray(field.next) ? renderTarget(field.next, scope) : field.next;
  if ('each' in field) {
    const fields = Object.entries(field.fields).map(([name, inner]) => [name, renderField(inner, scope)]);
    return { ...field, max, next, each: renderTarget(field.each, scope), fields: Object.fromEntries(fields) };
  }
  return {
    ...field,
    max,
    next,
    from: field.from && renderTarget(field.from, scope),
    attr: field.attr && scope.text(field.attr),
    pattern: field.pattern && renderPattern(field.pattern, scope),
  };
}

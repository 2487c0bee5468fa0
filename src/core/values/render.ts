// Fills values into selectors, patterns and addresses without letting them become syntax.

import { TaskError } from '../errors.js';
import type { Target, TargetEntry } from '../target.js';
import { describeEntry } from '../target.js';
import { escapeRegex, isBlank } from '../text.js';
import type { Scope } from './scope.js';
import type { Template } from './template.js';

export function renderTarget(target: Target, scope: Scope): Target {
  return target.map((entry) => {
    const rendered: TargetEntry = {
      ...entry,
      value: renderValue(entry, scope),
      name: entry.name && scope.text(entry.name),
      has: entry.has && scope.text(entry.has),
      matches: entry.matches && renderPattern(entry.matches, scope),
      within: entry.within && renderTarget(entry.within, scope),
    };
    const texts = [rendered.value, rendered.name, rendered.has, rendered.matches];
    if (texts.some((text) => text !== undefined && isBlank(text))) {
      throw new TaskError('BAD_VALUE', `A value in the target ${describeEntry(entry)} is empty.`);
    }
    return rendered;
  });
}

function renderValue({ by, value }: TargetEntry, scope: Scope): string {
  if (by === 'css') return renderCss(value, scope);
  return by === 'xpath' ? renderXPath(value, scope) : scope.text(value);
}

export function renderPattern(pattern: Template, scope: Scope): string {
  return scope.text(pattern, escapeRegex);
}

export function renderCss(selector: Template, scope: Scope): string {
  const hex = (char: string) => `\\${char.codePointAt(0)?.toString(16)} `;
  return scope.text(selector, (value, before) => {
    const escaped = value.replace(/[^\w\u0080-\uffff-]/g, hex);
    // A name cannot start with a digit, but the 3 in :nth-child(3) must stay one.
    return /[#.=]$/.test(before) ? escaped.replace(/^[\d-]/, hex) : escaped;
  });
}

/** XPath has no escapes, so each quoted string that holds a value is written again as a whole. */
function renderXPath(expression: Template, scope: Scope): string {
  const literal = (text: string) =>
    text.includes('"') ? `concat("${text.split('"').join(`", '"', "`)}")` : `"${text}"`;
  return expression.replace(/\$\{[^{}]*\}|"(?:\$\{[^{}]*\}|[^"])*"|'(?:\$\{[^{}]*\}|[^'])*'/g, (token) => {
    if (!token.startsWith('$')) return literal(scope.text(token.slice(1, -1)));
    const value = scope.text(token);
    return /^\d+$/.test(value) ? value : literal(value);
  });
}

/** In a query a value is one parameter. In a path, only `vars` may bring a query of their own. */
export function renderAddress(address: Template, scope: Scope): string {
  return scope.text(address, (value, before, name) => {
    if (/\?[^#]*$/.test(before)) return encodeURIComponent(value);
    // In `${vars.site}${row.path}` and `/app#${row.route}`, the value is all the rest of the address.
    const isRest =
      before === '' || /#[^/]*$/.test(before) || (/^[/?#]/.test(value) && !/[/_-]$/.test(before));
    const isSegment = !isRest && !name.startsWith('vars.');
    return isSegment ? value.replace(/[?#\\]|%(?![\da-f]{2})/gi, encodeURIComponent) : value;
  });
}

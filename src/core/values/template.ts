import type { Template } from '../spec.js';

/** The inside of one `${…}`, such as `vars.site` or `today+7d`. */
export interface Reference {
  name: string;
}

const REFERENCE = /\$\$\{|\$\{([^{}]*)\}/g;

/** Splits a template into its text and its references. `$${` is a plain `${`. */
export function parseTemplate(template: Template): (string | Reference)[] {
  const parts: (string | Reference)[] = [];
  let from = 0;
  for (const match of template.matchAll(REFERENCE)) {
    parts.push(template.slice(from, match.index), match[1] === undefined ? '${' : { name: match[1].trim() });
    from = match.index + match[0].length;
  }
  parts.push(template.slice(from));
  return parts.filter((part) => part !== '');
}

export function hasValues(template: Template): boolean {
  return parseTemplate(template).some((part) => typeof part !== 'string');
}

/** The template that gives exactly this text. */
export function asTemplate(plain: string): Template {
  return plain.replaceAll('${', () => '$${');
}

/** Days from today for `today`, `today+7d` or `today-2w`; undefined for any other name. */
export function dayOffset(name: string): number | undefined {
  const match = /^today(?:\s*([+-])\s*(\d{1,5})([dw]))?$/.exec(name);
  if (!match) return undefined;
  const [, sign = '+', count = '0', unit] = match;
  return Number(sign + count) * (unit === 'w' ? 7 : 1);
}

/** The inside of one `${…}`, such as `vars.site` or `today+7d`. */
export interface Reference {
  name: string;
}

/** Before a brace, each `$$` is one plain `$`. One that is left over starts a reference. */
const DOLLARS = /(?<!\$)((?:\$\$)*)(?:\$\{([^{}]*)\}|(?<=\$)\{)/g;

/** Splits a template into its text and its references. `$${` is a plain `${`. */
export function parseTemplate(template: Template): (string | Reference)[] {
  const parts: (string | Reference)[] = [];
  let from = 0;
  for (const { 0: whole, 1: pairs = '', 2: name, index } of template.matchAll(DOLLARS)) {
    const text = template.slice(from, index) + '$'.repeat(pairs.length / 2);
    parts.push(...(name === undefined ? [`${text}{`] : [text, { name: name.trim() }]));
    from = index + whole.length;
  }
  parts.push(template.slice(from));
  return parts.filter((part) => part !== '');
}

/** The reverse of `parseTemplate`. Joined by hand, a `$` before a reference would turn it into text. */
export function joinTemplate(parts: (string | Reference)[]): Template {
  let [template, text] = ['', ''];
  for (const part of parts) {
    if (typeof part === 'string') text += part;
    else {
      template += `${asTemplate(text).replace(/(?<!\$)\$+$/, '$&$&')}\${${part.name}}`;
      text = '';
    }
  }
  return template + asTemplate(text);
}

export function namesIn(template: Template): string[] {
  return parseTemplate(template).flatMap((part) => (typeof part === 'string' ? [] : part.name));
}

export function hasValues(template: Template): boolean {
  return namesIn(template).length > 0;
}

/** The template that gives exactly this text. */
export function asTemplate(plain: string): Template {
  return plain.replace(/(?<!\$)\$+(?=\{)/g, '$&$&');
}

/** Days from today for `today`, `today+7d` or `today-2w`; undefined for any other name. */
export function dayOffset(name: string): number | undefined {
  const match = /^today(?:\s*([+-])\s*(\d{1,5})([dw]))?$/.exec(name);
  if (!match) return undefined;
  const [, sign = '+', count = '0', unit] = match;
  return Number(sign + count) * (unit === 'w' ? 7 : 1);
}

/** Text that may hold `${…}` values. It is filled in once, when its step runs. */
export type Template = string;

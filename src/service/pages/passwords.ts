// Takes a page's passwords out of the spec that is saved from it.

import { isRecord, type Json } from '../../core/json.js';
import { hasValues, joinTemplate, parseTemplate, type Reference } from '../../core/values/template.js';
import { ServiceError } from '../errors.js';
import type { ListingRedactor } from './live-task.js';

export const cannotHide = (where: string) =>
  new ServiceError(
    'FORBIDDEN',
    `The steps cannot be saved: ${where}. Type passwords with "fill" only, on a new page.`,
  );

export class PasswordNames {
  private readonly names = new Map<string, string>();

  /** The prefix keeps a caller from choosing which of the machine's variables the spec reads. */
  constructor(
    private readonly redactor: ListingRedactor,
    private readonly stem: string,
  ) {}

  get secrets(): string[] {
    return [...this.names.values()];
  }

  /** A copy with `${secrets.NAME}` for each password. */
  hide(value: Json, key = ''): Json {
    if (Array.isArray(value)) return value.map((item) => this.hide(item, key));
    if (isRecord(value))
      return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.hide(item, name)]));
    if (typeof value !== 'string' && !/^(with|totp|answer)$/.test(key)) return value;
    const text = String(value);
    const hidden = this.hideIn(text);
    if (hidden !== text && key === 'eval')
      throw cannotHide('a password or token is in the code of an "eval"');
    return hidden === text ? value : hidden;
  }

  private hideIn(template: string): string {
    const { redactor } = this;
    const isPlain = !hasValues(template);
    const text = isPlain ? parseTemplate(template).join('') : template;
    if (redactor.values.has(text)) return joinTemplate([this.reference(text)]);
    const partsOf = (part: string) => (isPlain ? [part] : parseTemplate(part));
    const parts: (string | Reference)[] = [];
    let from = 0;
    for (const [start, end] of redactor.spans(text)) {
      const found = text.slice(start, end);
      // Any other spelling of an everyday word is there by chance.
      if (!redactor.values.has(found) && redactor.data(found) === found) continue;
      if (!redactor.values.has(found))
        throw cannotHide('a step holds a password or token in another spelling');
      parts.push(...partsOf(text.slice(from, start)), this.reference(found));
      from = end;
    }
    return parts.length > 0 ? joinTemplate([...parts, ...partsOf(text.slice(from))]) : template;
  }

  private reference(password: string): Reference {
    const { names } = this;
    const stem = this.stem.toUpperCase().replace(/[^A-Z\d]+/g, '_');
    const name =
      names.get(password) ??
      `SAVED_${stem}_PASSWORD${names.size > 0 ? `_${names.size + 1}` : ''}`.replace(/_+/g, '_');
    names.set(password, name);
    return { name: `secrets.${name}` };
  }
}

// A goal with its values: as the model reads it, and the way back from the model's words to templates.

import { escapeRegex, hasWords, isBlank, nameKey } from '../core/text.js';
import type { Template } from '../core/values/template.js';
import { asTemplate, parseTemplate } from '../core/values/template.js';
import type { StepContext } from '../steps/context.js';

export interface Value {
  name: string;
  text: string;
  isSecret: boolean;
}

/** A shorter value turns up inside other text by chance. */
const MIN_VALUE_LENGTH = 3;

const reference = ({ name }: Value) => `\${${name}}`;

export function namesIn(template: Template): string[] {
  return parseTemplate(template).flatMap((part) => (typeof part === 'string' ? [] : part.name));
}

export class Sentence {
  readonly values: Value[];
  /** With its values filled in, but for secrets. */
  readonly text: string;
  /** What its author wrote around the values. */
  readonly literal: string;
  /** Without the values that a page supplied. */
  readonly trusted: string;
  /** Values that can be told from each other, and from the author's own words. */
  private readonly distinct: Value[];

  constructor(
    readonly written: Template,
    context: Pick<StepContext, 'scope' | 'secrets'>,
  ) {
    this.values = [...new Set(namesIn(written))].map((name) => {
      const text = context.scope.text(`\${${name}}`);
      return { name, text, isSecret: name.startsWith('secrets.') || context.secrets.areIn(text) };
    });
    const filled = (fill: (value: Value) => string) =>
      parseTemplate(written)
        .map((part) => (typeof part === 'string' ? part : fill(this.valueOf(part.name) as Value)))
        .join('');
    const shown = (value: Value) => (value.isSecret ? reference(value) : value.text);
    this.text = filled(shown);
    this.literal = filled(() => '\n');
    this.trusted = filled((value) => (/^(data|item)\b/.test(value.name) ? '\n' : shown(value)));
    const plain = this.values.filter(({ text, isSecret }) => !isSecret && !isBlank(text));
    this.distinct = plain
      .filter(({ text }) => !this.says(text) && plain.filter((other) => other.text === text).length === 1)
      .sort((a, b) => b.text.length - a.text.length);
  }

  valueOf(name: string): Value | undefined {
    return this.values.find((value) => value.name === name);
  }

  /** Whether the author wrote these words. */
  says(words: string): boolean {
    return hasWords(this.literal, words);
  }

  /** Whether all of a template is values, or words that the author wrote. */
  accountsFor(template: Template): boolean {
    const isOwn = (part: string) => !/[\p{L}\p{N}]/u.test(part) || this.says(part);
    return parseTemplate(template).every((part) => typeof part !== 'string' || isOwn(part));
  }

  /** The template for text that the model would type. Only a whole text can name a secret. */
  typed(text: string): Template {
    const named = this.values.find((value) => reference(value) === text.trim());
    return named ? reference(named) : this.templateOf(text);
  }

  /** The template for a name on the page, where case and spacing mean nothing. */
  named(text: string): Template {
    const value = this.distinct.find((each) => nameKey(each.text) === nameKey(text));
    return value ? reference(value) : this.templateOf(text);
  }

  private templateOf(text: string): Template {
    const fitting = this.distinct.filter(
      (value) => value.text === text || value.text.length >= MIN_VALUE_LENGTH,
    );
    if (fitting.length === 0) return asTemplate(text);
    const anyValue = fitting.map((value) => escapeRegex(value.text)).join('|');
    return text
      .split(new RegExp(`(?<![A-Za-z\\d$])(${anyValue})(?![A-Za-z\\d])`))
      .map((part, index) => {
        const value = index % 2 === 1 && fitting.find((each) => each.text === part);
        return value ? reference(value) : asTemplate(part);
      })
      .join('');
  }
}

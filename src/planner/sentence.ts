// A goal with its values: as the model reads it, and the way back from the model's words to templates.

import { escapeRegex, hasPhrase, hasWords, isBlank, nameKey } from '../core/text.js';
import { dateReadings } from '../core/values/date.js';
import { formatDate, spellingIn } from '../core/values/date-formats.js';
import type { Scope } from '../core/values/scope.js';
import type { Template } from '../core/values/template.js';
import { asTemplate, namesIn, parseTemplate } from '../core/values/template.js';
import { pageVocabulary, vocabulary } from '../core/words/index.js';
import type { StepContext } from '../steps/context.js';

export interface Value {
  name: string;
  text: string;
  isSecret: boolean;
  /** As `YYYY-MM-DD`, if it is a date that can be read only one way. */
  date?: string;
}

/** A shorter value turns up inside other text by chance. */
export const MIN_VALUE_LENGTH = 3;
const MIN_STEM_LENGTH = 4;

export const reference = ({ name }: Value) => `\${${name}}`;

/** The dates in a text that can be read only one way. */
const datesIn = (text: string) =>
  dateReadings(text).flatMap((readings) => (readings.length === 1 ? readings : []));

/** Undefined where the text has both 03/04 and 04/03: nothing shows which of them is the date. */
function onlyFormatIn(text: string, date: string): string | undefined {
  const first = spellingIn(text, date);
  const other = first && spellingIn(text.replaceAll(first.text, ' '), date);
  return first?.format?.startsWith('M') && /^D+\WM{1,2}\W/.test(other?.format ?? '')
    ? undefined
    : first?.format;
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
  readonly distinct: Value[];

  constructor(
    readonly written: Template,
    private readonly context: Pick<StepContext, 'scope' | 'secrets'>,
  ) {
    this.values = [...new Set(namesIn(written))].map((name) => {
      const text = context.scope.text(`\${${name}}`);
      const isSecret = name.startsWith('secrets.') || context.secrets.areIn(text);
      const [date] = isSecret ? [] : datesIn(text);
      const isWhole = date && spellingIn(text, date)?.text === text.trim();
      return { name, text, isSecret, date: isWhole ? date : undefined };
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

  get scope(): Scope {
    return this.context.scope;
  }

  /** Whether what it means depends on today's date. */
  get isRelative(): boolean {
    return (
      vocabulary.has('relativeDay', this.literal) || this.values.some(({ name }) => name.startsWith('today'))
    );
  }

  valueOf(name: string): Value | undefined {
    return this.values.find((value) => value.name === name);
  }

  hasSecretIn(text: string): boolean {
    return this.context.secrets.areIn(text);
  }

  /** Whether the author wrote these words. */
  says(words: string): boolean {
    return hasWords(this.literal, words);
  }

  /** The same, in the singular or the plural: "add a group" mentions Groups. */
  mentions(words: string): boolean {
    const stem = words.replace(new RegExp(`(?<=.{4})${pageVocabulary.pattern('inflection')}$`), '');
    return this.says(words) || (stem.length >= MIN_STEM_LENGTH && hasPhrase(this.literal, stem));
  }

  /** Whether all of a template is values, or words and dates that the author wrote. */
  accountsFor(template: Template): boolean {
    const isOwn = (part: string) => !/[\p{L}\p{N}]/u.test(part) || this.says(part);
    const withoutDates = (part: string) =>
      [...datesIn(this.literal), ...this.values.flatMap(({ date }) => date ?? [])].reduce(
        (rest, date) => rest.replace(spellingIn(rest, date)?.text ?? '', ''),
        part,
      );
    return parseTemplate(template).every(
      (part) => typeof part !== 'string' || isOwn(part) || isOwn(withoutDates(part)),
    );
  }

  /** The format in which this text has one of the values, if that is a date and is written otherwise. */
  dateFormatIn(text: string): string | undefined {
    const respelled = this.distinct.filter((value) => !hasWords(text, value.text));
    return respelled.map(({ date }) => date && onlyFormatIn(text, date)).find(Boolean);
  }

  /** This sentence, with the values that are dates written in that format. */
  withDatesAs(format: string | undefined): Sentence {
    if (!format) return this;
    const texts = this.values.flatMap(({ name, date }) =>
      date ? [[name, formatDate(date, format)] as const] : [],
    );
    return new Sentence(this.written, {
      scope: this.scope.withTexts(new Map(texts)),
      secrets: this.context.secrets,
    });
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

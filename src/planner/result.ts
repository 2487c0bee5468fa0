// The data that a sentence asks for.

import type { Json } from '../core/json.js';
import type { PlannedStep } from '../core/plan.js';
import { MASK } from '../core/secrets/redactor.js';
import { hasWords } from '../core/text.js';
import { joinTemplate, parseTemplate, type Template } from '../core/values/template.js';
import { namesUsed } from './lockable.js';
import { MIN_VALUE_LENGTH, type Sentence } from './sentence.js';

export class Result {
  isRead = false;
  /** The sentence's values that were on the page which it was read from. */
  values: string[] = [];

  constructor(
    private readonly sentence: Sentence,
    private readonly name: string,
    /** The step says `save`, so it has to give data whatever the model thinks. */
    readonly isRequired: boolean,
  ) {}

  /**
   * What to ask of the page: the author's sentence, since the model's own wording could hold today's answer.
   * Values that earlier steps have used are settled, so they are filled in.
   */
  questionAfter(steps: PlannedStep[]): Template {
    const { sentence } = this;
    const used = namesUsed(steps);
    const parts = parseTemplate(sentence.written).map((part) => {
      const value = typeof part === 'string' ? undefined : sentence.valueOf(part.name);
      return value?.isSecret ? MASK : value && used.includes(value.name) ? value.text : part;
    });
    return joinTemplate(parts);
  }

  save(data: Json, pageText: string): void {
    const { scope, distinct } = this.sentence;
    scope.save(this.name, data);
    this.isRead = true;
    const shown = distinct.filter(({ text }) => text.length >= MIN_VALUE_LENGTH && hasWords(pageText, text));
    this.values = shown.map(({ name }) => name);
  }
}

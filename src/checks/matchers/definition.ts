import { TaskError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { optional, type Shape } from '../../core/shape.js';
import { quoted } from '../../core/text.js';
import type { Scope } from '../../core/values/scope.js';
import type { Template } from '../../core/values/template.js';
import { kindOf } from '../values.js';

export interface Outcome {
  holds: boolean;
  expected: string;
  actual: string;
}

export type Matcher<W> = Shape<W> & { optional: true; test(value: Json, wanted: W, scope: Scope): Outcome };

export function matcher<W>(shape: Shape<W>, description: string, test: Matcher<W>['test']): Matcher<W> {
  return { ...optional(shape, description), test };
}

export function wrongType(needs: string, value: Json, hint = ''): Outcome {
  return {
    holds: false,
    expected: needs,
    actual: `${kindOf(value)}, which is the wrong type for this matcher${hint}`,
  };
}

export function wholeNumber(template: Template, scope: Scope): number {
  const written = scope.text(template).trim();
  if (!/^\d+$/.test(written))
    throw new TaskError('BAD_VALUE', `${template} is ${quoted(written)}, not a whole number.`);
  return Number(written);
}

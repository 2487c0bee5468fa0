// Matchers on how long, how large or how many.
import { TaskError } from '../../core/errors.js';
import { amount, refine, text } from '../../core/shape.js';
import { counted, quoted } from '../../core/text.js';
import { hasValues } from '../../core/values/template.js';
import { isIsoDate, lengthOf, show, writtenNumber } from '../values.js';
import { matcher, wholeNumber, wrongType } from './definition.js';

const bound = refine(text, (written) =>
  hasValues(written) || isIsoDate(written) || writtenNumber(written) !== undefined
    ? undefined
    : 'Write a plain number, such as 1299.50, or a date, such as 2026-03-01.',
);

const COMPARISONS = {
  exactly: (a: number, b: number) => a === b,
  'at least': (a: number, b: number) => a >= b,
  'at most': (a: number, b: number) => a <= b,
};
type Comparison = keyof typeof COMPARISONS;

function length(comparison: Comparison) {
  const description = `Text of ${comparison} this many characters, after trimming. Markdown's marks and addresses do not count.`;
  return matcher(amount, description, (value, wanted, scope) => {
    const limit = wholeNumber(wanted, scope);
    const expected = `${comparison} ${counted(limit, 'character')}`;
    if (typeof value !== 'string') return wrongType(`text of ${expected}`, value);
    const size = lengthOf(value);
    const actual = `${size} in ${quoted(value, 120)}`;
    return { holds: COMPARISONS[comparison](size, limit), expected, actual };
  });
}

function size(comparison: Comparison) {
  return matcher(amount, `A list of ${comparison} this many items.`, (value, wanted, scope) => {
    const limit = wholeNumber(wanted, scope);
    const expected = `${comparison} ${counted(limit, 'item')}`;
    if (!Array.isArray(value)) return wrongType(`a list of ${expected}`, value);
    const actual = counted(value.length, 'item');
    return { holds: COMPARISONS[comparison](value.length, limit), expected, actual };
  });
}

function range(comparison: Comparison) {
  return matcher(bound, `A number or date of ${comparison} this.`, (value, wanted, scope) => {
    const written = scope.text(wanted).trim();
    const [kind, limit] = isIsoDate(written)
      ? ['date', Date.parse(written)]
      : ['number', writtenNumber(written)];
    if (limit === undefined)
      throw new TaskError('BAD_VALUE', `${wanted} is ${quoted(written)}, not a number or a date.`);
    const actual = kind === 'date' ? (isIsoDate(value) ? Date.parse(value) : undefined) : value;
    const expected = `${comparison} ${written}`;
    if (typeof actual !== 'number')
      return wrongType(`a ${kind} of ${expected}`, value, `: extract it with "as: ${kind}"`);
    return { holds: COMPARISONS[comparison](actual, limit), expected, actual: show(value) };
  });
}

export const BOUND_MATCHERS = {
  minLength: length('at least'),
  maxLength: length('at most'),
  min: range('at least'),
  max: range('at most'),
  count: size('exactly'),
  minCount: size('at least'),
  maxCount: size('at most'),
};

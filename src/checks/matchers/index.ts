import type { Json } from '../../core/json.js';
import type { ReadFields } from '../../core/shape.js';
import type { Scope } from '../../core/values/scope.js';
import { isEmpty } from '../values.js';
import { BOUND_MATCHERS } from './bounds.js';
import { CONTENT_MATCHERS } from './content.js';
import type { Outcome } from './definition.js';
import { wholeNumber } from './definition.js';
import { STRUCTURE_MATCHERS } from './structure.js';

export { wholeNumber } from './definition.js';

export const MATCHERS = { ...CONTENT_MATCHERS, ...BOUND_MATCHERS, ...STRUCTURE_MATCHERS };

export type Matchers = ReadFields<typeof MATCHERS>;
export type MatcherName = keyof Matchers;

/** The matchers that apply to a whole list. */
export const LIST_MATCHERS: MatcherName[] = ['count', 'minCount', 'maxCount', 'unique'];

export function matchersIn(args: Matchers): MatcherName[] {
  return (Object.keys(MATCHERS) as MatcherName[]).filter((name) => args[name] !== undefined);
}

/** Whether the spec says explicitly that an empty value is right. */
export function asksForEmpty(args: Matchers, scope: Scope): boolean {
  const amounts = [args.count, args.minCount, args.maxCount, args.minLength, args.maxLength];
  // Judged as written: a value that came out empty by accident asks for nothing.
  const equalsEmpty = args.equals !== undefined && isEmpty(args.equals);
  return equalsEmpty || amounts.some((amount) => amount !== undefined && wholeNumber(amount, scope) === 0);
}

export function applyMatchers(value: Json, names: MatcherName[], args: Matchers, scope: Scope): Outcome[] {
  return names.map((name) => MATCHERS[name].test(value, args[name] as never, scope));
}

/** One outcome for many: the failures if there are any, else all that held. */
export function combine(outcomes: Outcome[]): Outcome {
  const failures = outcomes.filter(({ holds }) => !holds);
  const reported = failures.length > 0 ? failures : outcomes;
  const list = (key: 'expected' | 'actual', separator: string) => {
    const distinct = [...new Set(reported.map((outcome) => outcome[key]))];
    const more = distinct.length > 4 ? `; and ${distinct.length - 4} more` : '';
    return distinct.slice(0, 4).join(separator) + more;
  };
  const holds = outcomes.length > 0 && failures.length === 0;
  return { holds, expected: list('expected', ', '), actual: list('actual', '; ') };
}

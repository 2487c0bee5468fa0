import type { Json } from '../core/json.js';
import type { Scope } from '../core/values/scope.js';
import { MATCHERS, type MatcherName, type Matchers, type Outcome, wholeNumber } from './matchers.js';
import { isEmpty } from './values.js';

/** The matchers that speak of a list as a whole. */
export const LIST_MATCHERS: MatcherName[] = ['count', 'minCount', 'maxCount', 'unique'];

export function matchersIn(args: Matchers): MatcherName[] {
  return (Object.keys(MATCHERS) as MatcherName[]).filter((name) => args[name] !== undefined);
}

/** Whether the spec says in so many words that an empty value is right. */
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
  const told = failures.length > 0 ? failures : outcomes;
  const list = (texts: string[], separator: string) => {
    const distinct = [...new Set(texts)];
    return (
      distinct.slice(0, 4).join(separator) + (distinct.length > 4 ? `; and ${distinct.length - 4} more` : '')
    );
  };
  return {
    holds: outcomes.length > 0 && failures.length === 0,
    expected: list(
      told.map(({ expected }) => expected),
      ', ',
    ),
    actual: list(
      told.map(({ actual }) => actual),
      '; ',
    ),
  };
}

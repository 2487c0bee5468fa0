import type { Shape } from '../core/shape.js';
import { literal, refine, required } from '../core/shape.js';
import { type Found, hasWildcard, lookUp, parsePath } from '../core/values/path.js';
import type { Scope } from '../core/values/scope.js';
import { defineCheck } from './definition.js';
import type { Outcome } from './matchers/definition.js';
import {
  applyMatchers,
  asksForEmpty,
  combine,
  LIST_MATCHERS,
  MATCHERS,
  type MatcherName,
  type Matchers,
  matchersIn,
} from './matchers/index.js';
import { isEmpty, isFilled, show } from './values.js';

const PLAIN_NAME = /^[\p{L}\d_-]+$/u;

/** Text that names extracted fields. The loader validates each name as it does `${data.NAME}`. */
export function namingData(shape: Shape<string>, namesIn: (written: string) => string[]): Shape<string> {
  return {
    ...shape,
    read(node, reader) {
      const written = shape.read(node, reader);
      const names = reader.isSound(node) && !written.includes('${') ? namesIn(written) : [];
      for (const name of new Set(names)) {
        if (PLAIN_NAME.test(name)) reader.template({ ...node, text: `\${data.${name}}` });
      }
      return written;
    },
  };
}

const path = refine(literal, (written) =>
  parsePath(written) && !written.includes('${')
    ? undefined
    : 'Write the path of an extracted field, such as total, order.id or "items[*].price".',
);

export const fieldPath = namingData(path, (written) => [String(parsePath(written)?.[0] ?? '')]);

function judgeValue({ value }: Found, names: MatcherName[], args: Matchers, scope: Scope): Outcome[] {
  if (value === undefined || value === null)
    return [{ holds: false, expected: 'a value', actual: 'nothing' }];
  const outcomes = applyMatchers(value, names, args, scope);
  if (outcomes.some(({ holds }) => !holds) || asksForEmpty(args, scope)) return outcomes;
  // A skeleton's blank rows are items of the list, but they are not what `minCount` asks for.
  if (names.includes('minCount') && Array.isArray(value) && !value.every(isFilled)) {
    const enough = combine(applyMatchers(value.filter(isFilled), ['minCount'], args, scope));
    if (!enough.holds)
      return [{ ...enough, actual: `${enough.actual} besides blank ones in ${show(value)}` }];
  }
  const filled: Outcome = {
    holds: isFilled(value) || (args.equals !== undefined && !isEmpty(value)),
    expected: isEmpty(value) ? 'a value that is not empty' : 'a value that is filled in',
    actual: show(value),
  };
  return filled.holds && outcomes.length > 0 ? outcomes : [filled];
}

export const field = defineCheck({
  key: 'field',
  example: '{ field: sources, minCount: 3, required: [title, url], unique: url }',
  fields: {
    field: required(
      fieldPath,
      'An extracted value, such as `a.b` or `items[*].price`, is not empty and meets the matchers.',
    ),
    ...MATCHERS,
  },
  reads: 'data',
  label: (args) => `field ${args.field}`,
  covers: (args, name) => parsePath(args.field)?.[0] === name,
  async observe(args, { scope }) {
    const found = lookUp(scope.data, args.field);
    const names = matchersIn(args);
    if (!hasWildcard(args.field)) {
      const outcome = combine(found.flatMap((each) => judgeValue(each, names, args, scope)));
      const known = Object.keys(scope.data).join(', ') || 'nothing';
      return found[0]?.value === undefined
        ? { ...outcome, actual: `no such field (extracted: ${known})` }
        : outcome;
    }
    // Counting `items[*].price` means the prices together, unless each of them is a list itself.
    const together = found.some(({ value }) => Array.isArray(value))
      ? []
      : names.filter((name) => LIST_MATCHERS.includes(name));
    const each = names.filter((name) => !together.includes(name));
    const values = found.map(({ value }) => value).filter((value) => value !== undefined);
    const ofItems = found.flatMap((item) =>
      judgeValue(item, each, args, scope).map((outcome) =>
        outcome.holds ? outcome : { ...outcome, actual: `${outcome.actual} at ${item.path}` },
      ),
    );
    return combine([...applyMatchers(values, together, args, scope), ...ofItems]);
  },
});

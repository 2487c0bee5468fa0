import { TaskError } from '../core/errors.js';
import { isRecord, type Json } from '../core/json.js';
import { execPattern } from '../core/pattern.js';
import { renderPattern } from '../core/render.js';
import type { Scope } from '../core/scope.js';
import {
  amount,
  byKind,
  convert,
  list,
  named,
  oneOrMore,
  optional,
  type ReadFields,
  record,
  refine,
  regex,
  type Shape,
  text,
  textOrEmpty,
} from '../core/shape.js';
import type { Template } from '../core/spec.js';
import { hasValues } from '../core/template.js';
import { counted, quoted } from '../core/text.js';
import { jsonSchema, schemaViolation } from './json-schema.js';
import { wantedText } from './see.js';
import {
  comparable,
  fieldOf,
  isEmpty,
  isEqual,
  isIsoDate,
  kindOf,
  lengthOf,
  show,
  writtenNumber,
} from './values.js';

export interface Outcome {
  holds: boolean;
  expected: string;
  actual: string;
}

type Matcher<W> = Shape<W> & { optional: true; test(value: Json, wanted: W, scope: Scope): Outcome };

function matcher<W>(shape: Shape<W>, description: string, test: Matcher<W>['test']): Matcher<W> {
  return { ...optional(shape, description), test };
}

function wrongType(needs: string, value: Json, hint = ''): Outcome {
  return {
    holds: false,
    expected: needs,
    actual: `${kindOf(value)}, which is the wrong type for this matcher${hint}`,
  };
}

const anyValue: Shape<Json> = named('value', (self) => {
  const items = list(self);
  return byKind<Json>({
    scalar: textOrEmpty,
    list: { ...items, schema: { ...items.schema, minItems: 0 } },
    map: record(self),
  });
});

const bound = refine(text, (written) =>
  hasValues(written) || isIsoDate(written) || writtenNumber(written) !== undefined
    ? undefined
    : 'Write a plain number, such as 1299.50, or a date, such as 2026-03-01.',
);

const uniqueBy = convert(oneOrMore(text), (names, node) =>
  typeof node.value === 'boolean' ? node.value : names,
);

export function wholeNumber(template: Template, scope: Scope): number {
  const written = scope.text(template).trim();
  if (!/^\d+$/.test(written))
    throw new TaskError('BAD_VALUE', `${template} is ${quoted(written)}, not a whole number.`);
  return Number(written);
}

const COMPARISONS = {
  exactly: (a: number, b: number) => a === b,
  'at least': (a: number, b: number) => a >= b,
  'at most': (a: number, b: number) => a <= b,
};
type Comparison = keyof typeof COMPARISONS;

function length(comparison: Comparison) {
  return matcher(
    amount,
    `Text of ${comparison} this many characters, after trimming.`,
    (value, wanted, scope) => {
      const limit = wholeNumber(wanted, scope);
      const expected = `${comparison} ${counted(limit, 'character')}`;
      if (typeof value !== 'string') return wrongType(`text of ${expected}`, value);
      const size = lengthOf(value);
      return {
        holds: COMPARISONS[comparison](size, limit),
        expected,
        actual: `${size} in ${quoted(value, 120)}`,
      };
    },
  );
}

function size(comparison: Comparison) {
  return matcher(amount, `A list of ${comparison} this many items.`, (value, wanted, scope) => {
    const limit = wholeNumber(wanted, scope);
    const expected = `${comparison} ${counted(limit, 'item')}`;
    if (!Array.isArray(value)) return wrongType(`a list of ${expected}`, value);
    return {
      holds: COMPARISONS[comparison](value.length, limit),
      expected,
      actual: counted(value.length, 'item'),
    };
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

/** Holds a record, or each record of a list, against `complain`. */
function eachRecord(value: Json, expected: string, complain: (record: Json) => string | undefined): Outcome {
  const records = Array.isArray(value) ? value : [value];
  if (!records.every(isRecord)) return wrongType(`records with ${expected}`, value);
  const complaints = records.flatMap((each, index) => {
    const complaint = complain(each);
    return complaint ? `${complaint} in ${Array.isArray(value) ? `item ${index} ` : ''}${show(each)}` : [];
  });
  const more = complaints.length > 1 ? `, and ${complaints.length - 1} more like it` : '';
  const actual = complaints[0]
    ? complaints[0] + more
    : Array.isArray(value)
      ? counted(value.length, 'complete record')
      : show(value);
  return { holds: complaints.length === 0, expected, actual };
}

export const MATCHERS = {
  equals: matcher(
    anyValue,
    'Exactly this text, number, date or list. Spacing is ignored.',
    (value, wanted, scope) => {
      const filled = scope.fill(wanted);
      const shown = typeof value === 'number' && typeof filled === 'string' ? filled : show(filled);
      return { holds: isEqual(value, filled), expected: shown, actual: show(value) };
    },
  ),
  contains: matcher(
    oneOrMore(byKind<Json>({ scalar: text, map: record(anyValue) })),
    'Text that has this part, or a list that has this item. A mapping fits a record with those fields.',
    (value, wanted, scope) => {
      const parts = wanted.map((part) =>
        typeof part === 'string' ? wantedText(part, { scope }) : scope.fill(part),
      );
      if (typeof value !== 'string' && !Array.isArray(value)) return wrongType('text or a list', value);
      const has = (part: Json) =>
        Array.isArray(value)
          ? value.some((item) => isEqual(item, part, true))
          : typeof part === 'string' && comparable(value).includes(comparable(part));
      const missing = parts.filter((part) => !has(part));
      const named = (missing.length > 0 ? missing : parts).map(show).join(' and ');
      return {
        holds: missing.length === 0,
        expected: `${Array.isArray(value) ? 'a list' : 'text'} with ${named}`,
        actual: show(value),
      };
    },
  ),
  notContains: matcher(
    oneOrMore(text),
    'Text that has none of these parts, in any case.',
    (value, wanted, scope) => {
      const parts = wanted.map((part) => wantedText(part, { scope }));
      const expected = `text without ${parts.map((part) => quoted(part)).join(' or ')}`;
      if (typeof value !== 'string') return wrongType(expected, value);
      const line = comparable(value);
      const at = parts
        .map((part) => line.toLowerCase().indexOf(comparable(part).toLowerCase()))
        .find((index) => index >= 0);
      return {
        holds: at === undefined,
        expected,
        actual: at && at > 100 ? quoted(`…${line.slice(at - 40)}`) : show(value),
      };
    },
  ),
  matches: matcher(regex, 'Text that fits this regular expression.', (value, wanted, scope) => {
    const pattern = renderPattern(wanted, scope);
    const expected = `text that fits /${pattern}/`;
    if (typeof value !== 'string') return wrongType(expected, value);
    return { holds: execPattern(pattern, value.trim()) !== null, expected, actual: show(value) };
  }),
  minLength: length('at least'),
  maxLength: length('at most'),
  min: range('at least'),
  max: range('at most'),
  count: size('exactly'),
  minCount: size('at least'),
  maxCount: size('at most'),
  unique: matcher(
    refine(uniqueBy, (by) => (by === false ? '"unique: false" checks nothing. Remove it.' : undefined)),
    'A list with no item twice (`true`), or no two records alike in these fields.',
    (value, by, scope) => {
      const names = Array.isArray(by) ? by.map((name) => scope.text(name)) : [];
      const expected = names.length > 0 ? `no ${names.join(' and ')} twice` : 'no item twice';
      if (!Array.isArray(value)) return wrongType(`a list with ${expected}`, value);
      const seen = new Map<string, number>();
      for (const [index, item] of value.entries()) {
        const lacking = names.find((name) => isEmpty(fieldOf(item, name)));
        if (lacking)
          return { holds: false, expected, actual: `no ${lacking} in item ${index} ${show(item)}` };
        const parts = names.length > 0 ? names.map((name) => fieldOf(item, name)) : [item];
        const key = JSON.stringify(parts, (_, part) => (typeof part === 'string' ? comparable(part) : part));
        const twin = seen.get(key);
        if (twin !== undefined)
          return {
            holds: false,
            expected,
            actual: `${parts.map(show).join(', ')} in items ${twin} and ${index}`,
          };
        seen.set(key, index);
      }
      return { holds: true, expected, actual: counted(value.length, 'different item') };
    },
  ),
  required: matcher(
    oneOrMore(text),
    'A record, or each of a list, in which these fields are not blank.',
    (value, wanted, scope) => {
      const names = wanted.map((name) => scope.text(name));
      return eachRecord(value, `${names.join(', ')} filled in`, (each) => {
        const blank = names.filter((name) => isEmpty(fieldOf(each, name)));
        return blank.length > 0 ? `no ${blank.join(' or ')}` : undefined;
      });
    },
  ),
  minFields: matcher(
    amount,
    'A record, or each of a list, with this many fields that are not blank.',
    (value, wanted, scope) => {
      const least = wholeNumber(wanted, scope);
      return eachRecord(value, `at least ${counted(least, 'field')} filled in`, (each) => {
        const filled = Object.values(each ?? {}).filter((part) => !isEmpty(part)).length;
        return filled < least ? `only ${filled}` : undefined;
      });
    },
  ),
  schema: matcher(jsonSchema, 'A value that fits this JSON Schema.', (value, schema) => {
    const violation = schemaViolation(schema, value);
    return {
      holds: !violation,
      expected: 'a value that fits the schema',
      actual: violation ? `that ${violation}` : show(value),
    };
  }),
};

export type Matchers = ReadFields<typeof MATCHERS>;
export type MatcherName = keyof Matchers;

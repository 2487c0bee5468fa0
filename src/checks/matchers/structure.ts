// Matchers on how a list or a record is made up.
import { isRecord, type Json } from '../../core/json.js';
import { amount, convert, oneOrMore, refine, text } from '../../core/shape.js';
import { counted } from '../../core/text.js';
import { jsonSchema, schemaViolation } from '../json-schema.js';
import { comparable, fieldOf, isEmpty, isFilled, show } from '../values.js';
import { matcher, type Outcome, wholeNumber, wrongType } from './definition.js';

const uniqueBy = convert(oneOrMore(text), (names, node) =>
  typeof node.value === 'boolean' ? node.value : names,
);

/** Checks a record, or each record of a list, with `validate`. */
function eachRecord(value: Json, expected: string, validate: (record: Json) => string | undefined): Outcome {
  const records = Array.isArray(value) ? value : [value];
  if (!records.every(isRecord)) return wrongType(`records with ${expected}`, value);
  const problems = records.flatMap((each, index) => {
    const problem = validate(each);
    return problem ? `${problem} in ${Array.isArray(value) ? `item ${index} ` : ''}${show(each)}` : [];
  });
  const more = problems.length > 1 ? `, and ${problems.length - 1} more like it` : '';
  const complete = Array.isArray(value) ? counted(value.length, 'complete record') : show(value);
  const actual = problems[0] ? problems[0] + more : complete;
  return { holds: problems.length === 0, expected, actual };
}

export const STRUCTURE_MATCHERS = {
  unique: matcher(
    refine(uniqueBy, (by) => (by === false ? '"unique: false" checks nothing. Remove it.' : undefined)),
    'A list with no duplicate items (`true`), or no two records with the same values in these fields.',
    (value, by, scope) => {
      const names = Array.isArray(by) ? by.map((name) => scope.text(name)) : [];
      const expected = names.length > 0 ? `no ${names.join(' and ')} twice` : 'no item twice';
      if (!Array.isArray(value)) return wrongType(`a list with ${expected}`, value);
      const seen = new Map<string, number>();
      for (const [index, item] of value.entries()) {
        const fail = (actual: string) => ({ holds: false, expected, actual });
        const lacking = names.find((name) => isEmpty(fieldOf(item, name)));
        if (lacking) return fail(`no ${lacking} in item ${index} ${show(item)}`);
        const parts = names.length > 0 ? names.map((name) => fieldOf(item, name)) : [item];
        const key = JSON.stringify(parts, (_, part) => (typeof part === 'string' ? comparable(part) : part));
        if (seen.has(key))
          return fail(`${parts.map(show).join(', ')} in items ${seen.get(key)} and ${index}`);
        seen.set(key, index);
      }
      return { holds: true, expected, actual: counted(value.length, 'different item') };
    },
  ),
  required: matcher(
    oneOrMore(text),
    'A record, or each record in a list, in which these fields are not blank.',
    (value, wanted, scope) => {
      const names = wanted.map((name) => scope.text(name));
      return eachRecord(value, `${names.join(', ')} filled in`, (each) => {
        const blank = names.filter((name) => !isFilled(fieldOf(each, name)));
        return blank.length > 0 ? `no ${blank.join(' or ')}` : undefined;
      });
    },
  ),
  minFields: matcher(
    amount,
    'A record, or each record in a list, with this many fields that are not blank.',
    (value, wanted, scope) => {
      const least = wholeNumber(wanted, scope);
      return eachRecord(value, `at least ${counted(least, 'field')} filled in`, (each) => {
        const filled = Object.values(each ?? {}).filter(isFilled).length;
        return filled < least ? `only ${filled}` : undefined;
      });
    },
  ),
  schema: matcher(jsonSchema, 'A value that is valid against this JSON Schema.', (value, schema) => {
    const violation = schemaViolation(schema, value);
    return { holds: !violation, expected: 'a value that fits the schema', actual: violation ?? show(value) };
  }),
};

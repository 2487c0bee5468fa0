import { jsonSchema } from '../../checks/json-schema.js';
import { dateFormat, locale } from '../../core/field.js';
import { isRecord, type Json } from '../../core/json.js';
import {
  choice,
  convert,
  flag,
  object,
  optional,
  type Read,
  refine,
  required,
  text,
} from '../../core/shape.js';
import { target } from '../../core/target.js';

/** Why values of this schema could not be checked against the page. */
function whyUnsupported(schema: Json | undefined): string | undefined {
  if (!isRecord(schema)) return undefined;
  const types = [schema.type].flat();
  if (types.includes('boolean'))
    return 'A yes or no cannot be found on a page. Ask for the text that shows it, or use "verify".';
  const composed = ['$ref', 'anyOf', 'oneOf', 'allOf'].find((key) => key in schema);
  if (composed)
    return `"ask" cannot follow "${composed}". Write the schema out with "properties" and "items".`;
  if (types.includes('object') && !schema.properties) return 'Name the "properties" of each object.';
  if (types.includes('array') && !schema.items) return 'Give the "items" of each array.';
  return [schema.items, ...Object.values(schema.properties ?? {})].map(whyUnsupported).find(Boolean);
}

const written = object({
  ask: required(text, 'What the model should read from the page. Each value must appear on the page.'),
  as: optional(choice(['text', 'number', 'date']), 'The type of the value.'),
  all: optional(flag, 'Read every such value, as a list.'),
  schema: optional(refine(jsonSchema, whyUnsupported), 'A JSON Schema for a record or a list.'),
  from: optional(target, 'Read only this part of the page.'),
  optional: optional(flag, 'Give null, or an empty list, when the page does not have it.'),
  lock: optional(flag, '`false` asks the model on every page.'),
  locale: optional(locale, "The language of numbers and dates, when it is not the page's."),
  format: optional(dateFormat, 'The order of a date, such as DD/MM/YYYY.'),
});

const LEAVES = {
  text: { type: 'string' },
  number: { type: 'number' },
  date: { type: 'string', format: 'date' },
};

export const askField = convert(
  refine(written, ({ schema, as, all }) =>
    schema && (as || all) ? '"schema" cannot be used with "as" or "all".' : undefined,
  ),
  ({ as = 'text', all, schema, ...rest }, node) => {
    const leaf: Json = LEAVES[as] ?? {};
    return {
      ...rest,
      schema: schema ?? (all ? { type: 'array', items: leaf } : leaf),
      at: node.keyAt ?? node.at,
    };
  },
);

export type AskField = Read<typeof askField>;

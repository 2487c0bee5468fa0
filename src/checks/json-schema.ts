import { createRequire } from 'node:module';
import type { Ajv, ErrorObject, ValidateFunction } from 'ajv';
import { messageOf } from '../core/errors.js';
import { isRecord, type Json } from '../core/json.js';
import { json, refine } from '../core/shape.js';
import { withRegexTimeout } from '../core/values/pattern.js';
import { show } from './values.js';

// Specs are read synchronously, and most never need ajv.
const load = createRequire(import.meta.url);

function compile(schema: Json): ValidateFunction {
  const isRecent = isRecord(schema) && String(schema.$schema).includes('2020');
  const Validator: typeof Ajv = load(isRecent ? 'ajv/dist/2020.js' : 'ajv');
  const ajv = new Validator({ strictTypes: false, strictTuples: false, unicodeRegExp: false, verbose: true });
  load('ajv-formats')(ajv);
  return ajv.compile(schema as object);
}

export const jsonSchema = refine({ ...json, schema: { type: 'object', minProperties: 1 } }, (schema) => {
  try {
    compile(schema);
    return undefined;
  } catch (error) {
    return `This is not a usable JSON Schema: ${messageOf(error).replace('strict mode: ', '')}.`;
  }
});

/** What the schema wanted, to end the sentence "found 3 at price, …". */
function describeRule({ keyword, params, schema, message }: ErrorObject): string {
  const allowed = () => ([schema].flat() as Json[]).map(show).join(' or ');
  if (keyword === 'required') return `which has no ${params.missingProperty}`;
  if (keyword === 'additionalProperties') return `which may not have ${params.additionalProperty}`;
  if (keyword === 'uniqueItems')
    return `in which items ${Math.min(params.i, params.j)} and ${Math.max(params.i, params.j)} are the same`;
  if (keyword === 'enum' || keyword === 'const') return `which is not ${allowed()}`;
  if (keyword === 'pattern') return `which does not fit /${schema}/`;
  if (keyword === 'format') return `which is not a valid ${schema}`;
  if (keyword === 'type') return `where the schema wants the type ${allowed()}`;
  if (/^(any|one)Of$/.test(keyword))
    return `which fits ${params.passingSchemas ? 'several' : 'none'} of the forms in "${keyword}"`;
  return typeof schema === 'number' ? `which breaks "${keyword}: ${schema}"` : `which ${message}`;
}

/** The first way in which the value breaks the schema. */
export function schemaViolation(schema: Json, value: Json): string | undefined {
  const validate = compile(schema);
  if (withRegexTimeout('The schema', () => validate(value)) === true) return undefined;
  // The errors of an `anyOf`'s branches come before its own.
  const error = validate.errors?.findLast(({ keyword }) => keyword !== 'if');
  if (!error) return show(value);
  const found = error.data as Json;
  const path = error.instancePath
    .replace(/\/(\d+)(?=\/|$)/g, '[$1]')
    .replaceAll('/', '.')
    .replace(/^\./, '');
  const isUnread =
    error.keyword === 'type' && typeof found === 'string' && /number|integer/.test(String(error.schema));
  const hint = isUnread ? ': extract it with "as: number"' : '';
  return `${show(found)}${path && ` at ${path}`}, ${describeRule(error)}${hint}`;
}

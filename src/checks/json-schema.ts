import { createRequire } from 'node:module';
import type { Ajv, ValidateFunction } from 'ajv';
import { messageOf } from '../core/errors.js';
import { isRecord, type Json } from '../core/json.js';
import { guarded } from '../core/pattern.js';
import { json, refine } from '../core/shape.js';

// Specs are read synchronously, and most never need ajv.
const load = createRequire(import.meta.url);

function compile(schema: Json): ValidateFunction {
  const isRecent = isRecord(schema) && String(schema.$schema).includes('2020');
  const Validator: typeof Ajv = load(isRecent ? 'ajv/dist/2020.js' : 'ajv');
  const ajv = new Validator({ strictTypes: false, strictTuples: false, unicodeRegExp: false });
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

/** The first way in which the value breaks the schema. */
export function schemaViolation(schema: Json, value: Json): string | undefined {
  const validate = compile(schema);
  if (guarded('The schema', () => validate(value)) === true) return undefined;
  const { instancePath = '', message = 'does not fit' } = validate.errors?.[0] ?? {};
  return `${instancePath || 'the value'} ${message}`;
}

// The build replaces this module with code that ajv generates ahead of time. See scripts/build-validators.js.
import { Ajv, type ErrorObject, type Options } from 'ajv';
import { configSchema, taskSchema } from './json-schema.js';

export type SchemaName = 'task' | 'config';

export const AJV_OPTIONS: Options = {
  allErrors: true,
  verbose: true,
  messages: false,
  ownProperties: true,
  strictTypes: false,
  inlineRefs: false,
};

const ajv = new Ajv(AJV_OPTIONS);
const validators = { task: ajv.compile(taskSchema()), config: ajv.compile(configSchema()) };

/** Empty for a value that fits the schema. */
export function schemaErrors(name: SchemaName, value: unknown): ErrorObject[] {
  const validate = validators[name];
  return validate(value) ? [] : (validate.errors ?? []);
}

// The build replaces this module with the code that ajv generates here, so that no command pays for compiling it.
import { Ajv, type Options, type ValidateFunction } from 'ajv';
import { configSchema, taskSchema } from './json-schema.js';

export const AJV_OPTIONS: Options = {
  allErrors: true,
  verbose: true,
  messages: false,
  ownProperties: true,
  strictTypes: false,
  inlineRefs: false,
};

const ajv = new Ajv(AJV_OPTIONS);

export const validateTask: ValidateFunction = ajv.compile(taskSchema());
export const validateConfig: ValidateFunction = ajv.compile(configSchema());

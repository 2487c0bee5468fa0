import { Ajv, type ValidateFunction } from 'ajv';
import type { JsonObject } from '../../core/json.js';
import { ServiceError } from '../errors.js';
import type { Run } from '../runs/run.js';
import type { Service } from '../service.js';

/** Flat, with one plain type, which is all that Dify's importers take. */
export type Parameter = {
  type: 'string' | 'integer' | 'number' | 'boolean';
  description: string;
  enum?: string[];
  pattern?: string;
  minimum?: number;
  maximum?: number;
  default?: string | number | boolean;
};

export interface Image {
  bytes: Buffer;
  format: 'png' | 'jpeg';
}

/** What differs from door to door. */
export interface Call {
  service: Service;
  /** Aborts when the caller leaves. */
  signal: AbortSignal;
  /** Hands an image over, and gives the fields that tell of it. */
  show(image: Image): object;
  reportOf(run: Run): string | undefined;
}

/** One thing that a caller can ask: an HTTP route, an entry in the OpenAPI document and an MCP tool. */
export interface Operation<Args = never> {
  name: string;
  description: string;
  method: 'get' | 'post' | 'delete';
  /** With `{name}` for a parameter. */
  path: string;
  parameters: Record<string, Parameter>;
  required?: string[];
  /** Parameters that may also come as a mapping or a list, and that the spec loader checks. */
  unchecked?: string[];
  /** Whether other keys are the spec loader's to judge. */
  isStep?: boolean;
  perform(args: Args, call: Call): Promise<object>;
}

export const operation = <Args>(definition: Operation<Args>): Operation => definition;

export const text = (description: string): Parameter => ({ type: 'string', description });

export function schemaOf({ parameters, required = [] }: Pick<Operation, 'parameters' | 'required'>) {
  return { type: 'object' as const, properties: parameters, ...(required.length > 0 && { required }) };
}

// A query has only text, and so have some callers' forms.
const ajv = new Ajv({ coerceTypes: true, useDefaults: true });
const validators = new WeakMap<Operation, ValidateFunction>();

function validatorOf(operation: Operation): ValidateFunction {
  const { parameters, unchecked = [], isStep = false } = operation;
  const properties = { ...parameters, ...Object.fromEntries(unchecked.map((name) => [name, {}])) };
  const validate =
    validators.get(operation) ??
    ajv.compile({ ...schemaOf(operation), properties, additionalProperties: isStep });
  validators.set(operation, validate);
  return validate;
}

/** Forms send what was left blank. Only what is typed may be empty. */
function withoutBlanks(given: JsonObject): JsonObject {
  const isGiven = ([key, value]: [string, unknown]) =>
    value !== null && (value !== '' || /^(with|answer)$/.test(key));
  return Object.fromEntries(Object.entries(given).filter(isGiven));
}

export async function perform(operation: Operation, given: JsonObject, call: Call): Promise<object> {
  const [args, validate] = [withoutBlanks(given), validatorOf(operation)];
  if (validate(args)) return { ok: true, ...(await operation.perform(args as never, call)) };
  const [error] = validate.errors ?? [];
  const extra = error?.params.additionalProperty;
  const mistake = extra
    ? `There is no parameter "${extra}"`
    : `${error?.instancePath.slice(1) || 'The request'} ${error?.message}`;
  const known = Object.keys(operation.parameters).join(', ') || 'nothing';
  throw new ServiceError('BAD_REQUEST', `${mistake}. ${operation.name} takes: ${known}.`);
}

import { Ajv, type ValidateFunction } from 'ajv';
import type { JsonObject } from '../../core/json.js';
import { ServiceError } from '../errors.js';
import type { Run } from '../runs/run.js';
import type { Service } from '../service.js';

/** Flat, with one plain type, because Dify's importers accept nothing else. */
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

/** What an operation needs from its transport, HTTP or MCP. */
export interface CallContext {
  service: Service;
  /** Aborts when the caller disconnects. */
  signal: AbortSignal;
  /** Delivers an image, and returns the response fields that refer to it. */
  show(image: Image): object;
  reportOf(run: Run): string | undefined;
}

/** One operation of the service: an HTTP route, an entry in the OpenAPI document and an MCP tool. */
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
  /** Whether unknown keys are passed on for the spec loader to validate. */
  isStep?: boolean;
  perform(args: Args, call: CallContext): Promise<object>;
}

export const text = (description: string): Parameter => ({ type: 'string', description });

const PATH_PARAMETERS = { page: text("The page's id or alias."), run: text("The run's id.") };

/** Adds the parameters that the path names, which are always required. */
export function operation<Args>(
  definition: Omit<Operation<Args>, 'parameters'> & Partial<Operation<Args>>,
): Operation {
  const inPath = Object.entries(PATH_PARAMETERS).filter(([name]) => definition.path.includes(`{${name}}`));
  const required = [...inPath.map(([name]) => name), ...(definition.required ?? [])];
  return { ...definition, parameters: { ...Object.fromEntries(inPath), ...definition.parameters }, required };
}

export function schemaOf({ parameters, required = [] }: Pick<Operation, 'parameters' | 'required'>) {
  return { type: 'object' as const, properties: parameters, ...(required.length > 0 && { required }) };
}

// Query strings, and some callers' forms, send every value as text.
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

/** Forms also send their blank fields. Only text to type may be empty. */
function withoutBlanks(given: JsonObject): JsonObject {
  const isGiven = ([key, value]: [string, unknown]) =>
    value !== null && (value !== '' || /^(with|answer)$/.test(key));
  return Object.fromEntries(Object.entries(given).filter(isGiven));
}

export async function perform(operation: Operation, given: JsonObject, call: CallContext): Promise<object> {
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

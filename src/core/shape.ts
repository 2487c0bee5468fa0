import { messageOf } from './errors.js';
import type { Json, JsonObject } from './json.js';
import type { Reader, SourceNode } from './spec-reader.js';
import type { Check, Step } from './step.js';
import { DURATION_PATTERN, LONGEST_DURATION, parseDuration } from './values/duration.js';
import type { Template } from './values/template.js';
import { hasValues, parseTemplate } from './values/template.js';

/**
 * One piece of the spec language: the JSON Schema that checks it and the code that reads it.
 * `read` also meets nodes that the schema refused, so that one pass finds every mistake. It must
 * not throw on them, and what it returns then is thrown away.
 */
export interface Shape<T> {
  /** Its `title`, if it has one, ends the message "`key` takes …" when a value is refused. */
  schema: JsonObject;
  /** Named schemas that `schema` refers to as `#/definitions/NAME`. */
  definitions?: Record<string, JsonObject>;
  optional?: boolean;
  read(node: SourceNode, reader: Reader): T;
}

export type Read<S> = S extends Shape<infer T> ? T : never;
export type Fields = Record<string, Shape<unknown>>;

type OptionalKey<F> = { [K in keyof F]: F[K] extends { optional: true } ? K : never }[keyof F];
export type ReadFields<F> = { [K in Exclude<keyof F, OptionalKey<F>>]: Read<F[K]> } & {
  [K in OptionalKey<F>]?: Read<F[K]>;
};

// Editors see `with: 007` as a number, so text admits every scalar that YAML may make of it.
export const SCALAR = ['string', 'number', 'boolean'];

export const text: Shape<Template> = {
  schema: { type: SCALAR, minLength: 1 },
  read: (node, reader) => reader.template(node),
};

/** Text that may be `""`. */
export const textOrEmpty: Shape<Template> = { ...text, schema: { type: SCALAR } };

/** Text in which `${…}` means nothing. */
export const literal: Shape<string> = { schema: text.schema, read: (node) => node.text };

export const flag: Shape<boolean> = { schema: { type: 'boolean' }, read: (node) => node.value === true };

/** Any value, as YAML types it. */
export const json: Shape<Json> = { schema: {}, read: (node) => node.value };

export function integer(minimum?: number): Shape<number> {
  return {
    schema: { type: 'integer', ...(minimum !== undefined && { minimum }) },
    read: (node) => Number(node.value),
  };
}

/** A whole number, or a `${…}` value that will be one. */
export const amount: Shape<Template> = {
  schema: {
    title: 'a whole number from 0, or a `${…}` value',
    type: ['integer', 'string'],
    minimum: 0,
    pattern: String.raw`^(\d+|\$\{.+\})$`,
  },
  read: text.read,
};

export const duration: Shape<number> = refine(
  {
    schema: {
      title: 'a time with its unit, such as 500ms, 15s or 5m',
      type: 'string',
      pattern: DURATION_PATTERN,
    },
    read: (node) => parseDuration(node.text) ?? 0,
  },
  (ms) => (ms > 0 && ms <= LONGEST_DURATION ? undefined : 'Write a time from 1ms to 24h.'),
);

export const regex: Shape<Template> = refine(text, (pattern) => {
  try {
    const parts = hasValues(pattern) ? parseTemplate(pattern) : [pattern];
    new RegExp(parts.map((part) => (typeof part === 'string' ? part : 'x')).join(''));
    return undefined;
  } catch (error) {
    return `${messageOf(error)}. Put a backslash before a character that is meant as itself.`;
  }
});

export const steps: Shape<Step[]> = {
  schema: { $ref: '#/definitions/steps' },
  read: (node, reader) => reader.steps(node),
};

export const checks: Shape<Check[]> = {
  schema: { $ref: '#/definitions/checks' },
  read: (node, reader) => reader.checks(node),
};

export function choice<const T extends string>(values: readonly T[]): Shape<T> {
  return { schema: { enum: [...values] }, read: (node) => node.text as T };
}

export function list<T>(item: Shape<T>): Shape<T[]> {
  return {
    schema: { type: 'array', minItems: 1, items: item.schema },
    definitions: item.definitions,
    read: (node, reader) => node.items.map((each) => item.read(each, reader)),
  };
}

/** `a` or `[a, b]`, read as a list. */
export function oneOrMore<T>(item: Shape<T>): Shape<T[]> {
  const one = convert(item, (value) => [value]);
  return byKind({ scalar: one, map: one, list: list(item) });
}

/** A mapping whose keys the author chooses. */
export function record<T>(value: Shape<T>): Shape<Record<string, T>> {
  return {
    schema: { type: 'object', minProperties: 1, additionalProperties: value.schema },
    definitions: value.definitions,
    read: (node, reader) =>
      Object.fromEntries([...node.entries].map(([key, each]) => [key, value.read(each, reader)])),
  };
}

/** A mapping with known keys. They are read in the order of `fields`. */
export function object<F extends Fields>(fields: F): Shape<ReadFields<F>> {
  const entries = Object.entries(fields);
  return {
    schema: {
      type: 'object',
      properties: Object.fromEntries(entries.map(([key, field]) => [key, field.schema])),
      required: entries.filter(([, field]) => !field.optional).map(([key]) => key),
      additionalProperties: false,
    },
    definitions: definitionsOf(Object.values(fields)),
    read(node, reader) {
      const values: Record<string, unknown> = {};
      for (const [key, field] of entries) {
        const child = node.entries.get(key);
        if (child) values[key] = field.read(child, reader);
      }
      return values as ReadFields<F>;
    },
  };
}

// Alternatives are chosen with if/then, never anyOf, so that only the meant one reports mistakes.
export function conditional(condition: JsonObject, yes: JsonObject, no: JsonObject): JsonObject {
  // biome-ignore lint/suspicious/noThenProperty: JSON Schema names the keyword.
  return { if: condition, then: yes, else: no };
}

/** Picks a shape by whether the value is a scalar, a list or a mapping. */
export function byKind<T>(shapes: Partial<Record<SourceNode['kind'], Shape<T>>>): Shape<T> {
  const types = { scalar: SCALAR, list: ['array'], map: ['object'] };
  const options = Object.entries(shapes) as [SourceNode['kind'], Shape<T>][];
  const refusal: JsonObject = { type: options.flatMap(([kind]) => types[kind]) };
  return {
    schema: options.reduceRight(
      (otherwise, [kind, shape]) => conditional({ type: types[kind] }, shape.schema, otherwise),
      refusal,
    ),
    definitions: definitionsOf(Object.values(shapes)),
    read: (node, reader) => shapes[node.kind]?.read(node, reader) as T,
  };
}

/** `withKey` for a mapping that has one of `keys`, else `otherwise`. */
export function byKey<A, B>(keys: string[], withKey: Shape<A>, otherwise: Shape<B>): Shape<A | B> {
  const hasKey = { type: 'object', anyOf: keys.map((key) => ({ required: [key] })) };
  // Named outside the branch, these keys are offered by editors and suggestions before one is written.
  const fields = (withKey.schema.properties ?? {}) as Record<string, JsonObject>;
  const properties = Object.fromEntries(
    keys.map((key) => [key, { description: fields[key]?.description ?? '' }]),
  );
  return {
    schema: { properties, ...conditional(hasKey, withKey.schema, otherwise.schema) },
    definitions: definitionsOf([withKey, otherwise]),
    read: (node, reader) =>
      (keys.some((key) => node.entries.has(key)) ? withKey : otherwise).read(node, reader),
  };
}

/** A shape that is defined once in the schema, under a name, and may contain itself. */
export function named<T>(name: string, build: (self: Shape<T>) => Shape<T>): Shape<T> {
  const self: Shape<T> = {
    schema: { $ref: `#/definitions/${name}` },
    read: (node, reader) => body.read(node, reader),
  };
  const body = build(self);
  return { ...self, definitions: { ...body.definitions, [name]: body.schema } };
}

export function required<T>(shape: Shape<T>, description: string): Shape<T> {
  return { ...shape, schema: { description, ...shape.schema } };
}

export function optional<T>(shape: Shape<T>, description: string): Shape<T> & { optional: true } {
  return { ...required(shape, description), optional: true };
}

export function convert<A, B>(shape: Shape<A>, to: (value: A, node: SourceNode) => B): Shape<B> {
  return { ...shape, read: (node, reader) => to(shape.read(node, reader), node) };
}

/** Adds a rule that a schema cannot state. `validate` sees only values that the schema accepted. */
export function refine<T>(shape: Shape<T>, validate: (value: T) => string | undefined): Shape<T> {
  return {
    ...shape,
    read(node, reader) {
      const value = shape.read(node, reader);
      const problem = reader.isSound(node) ? validate(value) : undefined;
      if (problem) reader.problem(node, problem);
      return value;
    },
  };
}

export function definitionsOf(shapes: Shape<unknown>[]): Record<string, JsonObject> {
  return Object.assign({}, ...shapes.map((shape) => shape.definitions));
}

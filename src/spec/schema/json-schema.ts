import { CHECKS } from '../../checks/index.js';
import type { Syntax } from '../../core/definition.js';
import type { JsonObject } from '../../core/json.js';
import { conditional, definitionsOf, type Fields, object, type Shape } from '../../core/shape.js';
import { CONFIG } from './config-shape.js';
import { TASK } from './task-shape.js';
import {
  BARE_VERBS,
  CLAIM,
  COMPOUND_CHECKS,
  keysOf,
  SENTENCE,
  SHARING_CHECKS,
  SIMPLE_CHECKS,
  STEP_OPTIONS,
  VERBS,
} from './vocabulary.js';

/** Titles by which the explanation of an error knows what was being checked. */
export const STEP_TITLE = 'step';
export const CHECK_TITLE = 'check';

type Branch = [keys: string[], schema: JsonObject];

export function taskSchema(): JsonObject {
  return document('taskrun spec', TASK, {
    ...definitionsOf(VERBS.flatMap(({ fields }) => Object.values(fields))),
    steps: listOf('step'),
    step: stepSchema(),
    ...checkDefinitions(),
  });
}

function checkDefinitions(): JsonObject {
  return {
    ...definitionsOf(CHECKS.flatMap(({ fields }) => Object.values(fields))),
    checks: conditional({ type: 'array' }, listOf('check'), reference('check')),
    check: checkSchema(),
  };
}

export function configSchema(): JsonObject {
  return document('taskrun config', CONFIG, checkDefinitions());
}

function document(name: string, { schema, definitions }: Shape<unknown>, more: JsonObject): JsonObject {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    description: `A ${name}.`,
    ...schema,
    definitions: { ...definitions, ...more },
  };
}

function stepSchema(): JsonObject {
  const branches = VERBS.map((verb): Branch => [[verb.key], verbSchema(verb)]);
  const mapping = {
    properties: { ...menu(VERBS), ...(object(STEP_OPTIONS).schema.properties as JsonObject) },
    ...firstOf(branches, STEP_TITLE),
  };
  const sentence = { type: 'string', pattern: SENTENCE.source };
  return conditional(
    { type: 'object' },
    mapping,
    conditional(sentence, {}, { title: STEP_TITLE, enum: BARE_VERBS }),
  );
}

/** The options are only admitted here: the step's own schema checks them, whatever its verb. */
function verbSchema({ fields }: Syntax): JsonObject {
  const { schema } = object(fields);
  const options = Object.fromEntries(Object.keys(STEP_OPTIONS).map((option) => [option, true]));
  const own = schema.properties as JsonObject;
  return { title: STEP_TITLE, ...schema, properties: { ...own, ...options, ...own } };
}

function checkSchema(): JsonObject {
  const titled = (fields: Fields): JsonObject => ({ title: CHECK_TITLE, ...object(fields).schema });
  const alone = ({ key, fields }: Syntax): Branch => [[key], titled(fields)];
  const shared = Object.fromEntries(
    SHARING_CHECKS.map(({ key, fields }) => [key, fields[key] as Shape<unknown>]),
  );
  const branches: Branch[] = [
    ...COMPOUND_CHECKS.map(alone),
    [keysOf(SIMPLE_CHECKS), { ...titled(shared), required: [] }],
    alone(CLAIM),
  ];
  const mapping = { properties: menu(CHECKS), ...firstOf(branches, CHECK_TITLE) };
  return conditional({ type: 'object' }, mapping, { title: CHECK_TITLE, type: 'object' });
}

/** What an editor offers before any branch applies. */
function menu(definitions: readonly Syntax[]): JsonObject {
  const entries = definitions.map(({ key, fields, example }) => {
    const description = `${fields[key]?.schema.description}\n\nExample:\n${example}`;
    return [key, { description }];
  });
  return Object.fromEntries(entries);
}

/** The schema of the first branch that has one of its keys in the mapping. */
function firstOf(branches: Branch[], title: string): JsonObject {
  return branches.reduceRight<JsonObject>(
    (otherwise, [keys, schema]) =>
      conditional({ anyOf: keys.map((key) => ({ required: [key] })) }, schema, otherwise),
    { title, not: {} },
  );
}

function listOf(name: string): JsonObject {
  return { type: 'array', minItems: 1, items: reference(name) };
}

function reference(name: string): JsonObject {
  return { $ref: `#/definitions/${name}` };
}

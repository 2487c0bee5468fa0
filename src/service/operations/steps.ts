// One operation for each verb, made from its definition.
import type { Json, JsonObject } from '../../core/json.js';
import type { Fields } from '../../core/shape.js';
import type { Intent } from '../../core/target.js';
import { STEP_OPTIONS } from '../../spec/schema/vocabulary.js';
import type { StepDefinition } from '../../steps/definition.js';
import { STEPS } from '../../verbs/index.js';
import { ServiceError } from '../errors.js';
import { fromText } from '../pages/load-step.js';
import type { LivePage } from '../pages/page.js';
import { type Operation, operation, type Parameter, text } from './operation.js';

const POINTING: Record<string, Parameter> = {
  number: {
    type: 'integer',
    minimum: 1,
    description: "In place of the target: the control's number in the last digest.",
  },
  x: {
    type: 'number',
    minimum: 0,
    description: 'In place of the target, with `y`: pixels from the left of the screenshot.',
  },
  y: { type: 'number', minimum: 0, description: 'Pixels from the top of the screenshot.' },
};

const isTarget = ({ $ref }: JsonObject) => $ref === '#/definitions/target';
const isNeverText = ({ $ref, type }: JsonObject) => $ref === '#/definitions/checks' || type === 'object';
const mayBeNested = (schema: JsonObject) => isNeverText(schema) || !(schema.type || schema.enum);

function flatten(schema: JsonObject): Parameter {
  const { type, enum: choices, description: about } = schema;
  const form = isTarget(schema)
    ? 'Its visible name or label, a selector that starts with #, . or [, or JSON such as {"role":"button","name":"Save"}.'
    : mayBeNested(schema) && 'Write a mapping or a list as JSON.';
  const description = [about, form].filter(Boolean).join(' ');
  if (type === 'boolean' || type === 'integer') return { type, description };
  return { type: 'string', description, ...(Array.isArray(choices) && { enum: choices.map(String) }) };
}

/** Parses a mapping or list that a flat form sent as text. `[name=q]` is a selector, not a list. */
function unflatten(value: Json, schema: JsonObject): Json {
  if (typeof value !== 'string') return value;
  if (schema.type === 'boolean' || schema.type === 'integer' || isNeverText(schema)) return fromText(value);
  if (!mayBeNested(schema)) return value;
  if (/^\s*\{.*:.*\}\s*$/s.test(value)) return fromText(value);
  try {
    return value.trimStart().startsWith('[') ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** The field that holds the verb's target, and what the verb does with that element. */
function targetFieldOf(verb: StepDefinition): { key: string; intent: Intent } | undefined {
  const key = Object.entries(verb.fields).find(([, { schema }]) => isTarget(schema))?.[0];
  const pointable = key && verb.target?.({ [key]: [{ by: 'css', value: '*' }] });
  return pointable ? { key, intent: pointable.intent } : undefined;
}

type Pointing = { number?: number; x?: number; y?: number };

async function pointedAt(page: LivePage, { number, x, y }: Pointing, intent: Intent) {
  const [{ picker, task }, deadline] = [page, page.deadline()];
  if (number !== undefined && x === undefined && y === undefined)
    return picker.byNumber(number, task.tab, intent, deadline);
  if (number === undefined && x !== undefined && y !== undefined)
    return picker.byPoint({ x, y }, task.tab, intent, deadline);
  throw new ServiceError('BAD_REQUEST', 'Give either "number", or both "x" and "y".');
}

function operationFor(verb: StepDefinition): Operation {
  const { key, bare, example } = verb;
  const pointable = targetFieldOf(verb);
  const { expect, timeout } = STEP_OPTIONS;
  const own = Object.entries(verb.fields).filter(([name]) => !(bare && name === key));
  const fields: Fields = { ...Object.fromEntries(own), ...(key !== 'expect' && { expect }), timeout };
  const offered = Object.entries(fields).map(([name, { schema }]) => [name, flatten(schema)]);
  const needed = own
    .filter(([name, field]) => !field.optional && name !== pointable?.key)
    .map(([name]) => name);

  return operation<{ page: string } & Pointing & JsonObject>({
    name: key,
    description: `${verb.fields[key]?.schema.description} As a step: ${example}`,
    method: 'post',
    path: `/pages/{page}/${key}`,
    parameters: { ...Object.fromEntries(offered), ...(pointable && POINTING) },
    required: needed,
    unchecked: Object.keys(fields),
    isStep: true,
    perform({ page: name, number, x, y, ...given }, { service, signal }) {
      const page = service.pages.get(name);
      const entries = Object.entries(given).map(([each, value]) => [
        each,
        unflatten(value, fields[each]?.schema ?? { type: 'string' }),
      ]);
      const step: JsonObject = { ...(bare && { [key]: true }), ...Object.fromEntries(entries) };
      return page.enqueue(signal, async () => {
        if ((number ?? x ?? y) === undefined) {
          if (key in step) return page.step({ [key]: null, ...step });
          throw new ServiceError(
            'BAD_REQUEST',
            `Give the target in "${key}", or its "number", or "x" and "y".`,
          );
        }
        if (!pointable || pointable.key in step)
          throw new ServiceError('BAD_REQUEST', 'Give either a target, or a number or point, but not both.');
        const { target, position, byPosition } = await pointedAt(page, { number, x, y }, pointable.intent);
        const done = await page.step({
          [key]: null,
          [pointable.key]: target,
          ...(position && 'position' in fields && { position }),
          ...step,
        });
        if (byPosition)
          page.recording.warnings.add(`"${done.step.name}" tells its target from others by position alone.`);
        return done;
      });
    },
  });
}

const anyStep = operation<{ page: string; step: Json }>({
  name: 'step',
  description: 'Take any step of the spec language on a page, with any of its options.',
  method: 'post',
  path: '/pages/{page}/step',
  parameters: { step: text('One step as JSON or YAML, such as {"click":"Save","expect":{"see":"Saved"}}.') },
  required: ['step'],
  unchecked: ['step'],
  perform({ page: name, step }, { service, signal }) {
    const page = service.pages.get(name);
    return page.enqueue(signal, async () => page.step(typeof step === 'string' ? fromText(step) : step));
  },
});

export const STEP_OPERATIONS = [
  ...STEPS.filter(({ hasOperation }) => hasOperation !== false).map(operationFor),
  anyStep,
];

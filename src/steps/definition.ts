import type { Syntax } from '../core/definition.js';
import type { TaskError } from '../core/errors.js';
import type { Json } from '../core/json.js';
import type { ExpectedStatus } from '../core/requests/log.js';
import {
  byKind,
  choice,
  type Fields,
  list,
  literal,
  object,
  optional,
  type ReadFields,
  record,
  refine,
  type Shape,
  textOrEmpty,
} from '../core/shape.js';
import type { Step } from '../core/step.js';
import type { Scope } from '../core/values/scope.js';
import type { StepContext } from './context.js';
import { requestTemplate } from './request-pattern.js';
import type { Traits } from './traits.js';

/** Throws unless the page, now settled, shows that the action took effect. */
export type ReadBack = () => Promise<void>;

export interface Action<A> extends Traits<A> {
  effect: NonNullable<Traits['effect']>;
  /** Throws `Gone` only before it has sent any input, and is then run again on a fresh element. */
  act(args: A, context: StepContext): Promise<ReadBack | undefined> | Promise<void>;
}

/** A step that runs other steps. */
export interface Block<A> extends Traits<A> {
  children(args: A): Step[];
  /** Runs the children once in each scope that it yields, or else the one step that it has planned. */
  rounds(args: A, context: StepContext): Rounds<void>;
}

/** A step made while the task runs, with its planner's hooks. Either hook fails the step by throwing. */
export interface PlannedRound {
  scope: Scope;
  step: Step;
  beforeAction(context: StepContext): Promise<void>;
  afterAction(): void;
}

export type Rounds<T> = AsyncGenerator<Scope | PlannedRound, T, TaskError | undefined>;

export type Behaviour<A = unknown> = Action<A> | Block<A>;
export type StepDefinition = Syntax & Behaviour;

interface StepSyntax<F extends Fields> {
  key: keyof F & string;
  example: string;
  fields: F;
  bare?: boolean;
  validate?(args: ReadFields<F>): string | undefined;
}

export const status = optional<ExpectedStatus>(
  {
    schema: {
      title: 'an HTTP status such as 422, or refused',
      type: ['integer', 'string'],
      minimum: 100,
      maximum: 599,
      pattern: '^refused$',
    },
    read: (node) => (node.value === 'refused' ? 'refused' : Number(node.value)),
  },
  "The HTTP status that this step's request must get, or `refused` for any kind of refusal.",
);

/** The name under which a step saves what it found, for `${data.NAME}` and `field: NAME`. */
export const dataName: Shape<string> = {
  schema: literal.schema,
  read(node, reader) {
    reader.declareData(node.text);
    return node.text;
  },
};

const dialog = optional(
  choice(['accept', 'dismiss']),
  'How to answer a confirmation dialog. It is dismissed by default.',
);

const answer = optional(textOrEmpty, 'What to type into a prompt dialog, which is then accepted.');

const response = optional(
  requestTemplate,
  'A request, as `[METHOD ]ADDRESS`, that this step must cause. Its answer is waited for.',
);

const save = optional(
  dataName,
  'Save the status, headers, body and request of its `response` under this name.',
);

export function defineStep<F extends Fields>(
  definition: StepSyntax<F> & Behaviour<ReadFields<F>>,
): StepDefinition {
  const maySend = 'act' in definition && definition.effect !== 'none';
  const savesOwnResult = 'save' in definition.fields;
  const fields: F = maySend
    ? {
        ...definition.fields,
        status: definition.fields.status ?? status,
        response,
        ...(!definition.isReadOnly && { dialog, answer }),
        save: definition.fields.save ?? save,
      }
    : definition.fields;
  const { read } = refine(object(fields), (args) => {
    const hasNothingToSave = !savesOwnResult && 'save' in args && !('response' in args);
    return hasNothingToSave
      ? '`save` keeps the `response` of this step. Add one, as in `response: POST /api/orders`.'
      : definition.validate?.(args);
  });
  return { ...definition, fields, read, savesOwnResult };
}

/** The value of a verb that takes none. */
export const nothing: Shape<true> = { schema: { title: 'no value', enum: [true, null] }, read: () => true };

/** The values that a step hands to another file. */
export const passedVars = record(
  byKind<Json>({ scalar: textOrEmpty, list: list(textOrEmpty), map: record(textOrEmpty) }),
);

/** Numbers and booleans keep their type where that loses nothing: 7 is a number, 007 is text. */
export const typedValue: Shape<Json> = {
  schema: {},
  read(node, reader) {
    if (node.kind === 'list') return node.items.map((item) => typedValue.read(item, reader));
    if (node.kind === 'map')
      return Object.fromEntries([...node.entries].map(([key, each]) => [key, typedValue.read(each, reader)]));
    return typeof node.value !== 'string' && String(node.value) === node.text
      ? node.value
      : reader.template(node);
  },
};

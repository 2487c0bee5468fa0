import {
  byKind,
  checks,
  choice,
  convert,
  list,
  literal,
  object,
  oneOrMore,
  optional,
  refine,
  required,
  type Shape,
  steps,
  text,
} from '../../core/shape.js';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import { target } from '../../core/target.js';
import { entryNode, listNode } from '../nodes.js';
import { BATCH_BODY, BATCH_HEAD } from './batch-shapes.js';
import { COMMON_FIELDS } from './common-shapes.js';
import { CRAWL_FIELDS } from './crawl-shapes.js';
import { verbNamed } from './vocabulary.js';

const handler = object({
  when: required(target, 'An element that shows that the popup is open.'),
  click: required(target, 'The control that closes it.'),
});

const popups = byKind<Spec['popups']>({
  scalar: choice(['off']),
  list: list(handler),
  map: convert(handler, (only) => [only]),
});

/** Read as `${data.NAME}` would be, so that a name which no step saves is refused. */
const savedField: Shape<string> = {
  schema: literal.schema,
  read(node, reader) {
    if (reader.isSound(node)) reader.template({ ...node, text: `\${data.${node.text}}` });
    return node.text;
  },
};

const fileName = refine(text, (name) =>
  /^[^/\\]+\.(md|csv|json|xlsx)$/i.test(name)
    ? undefined
    : "Write a name with no folder that ends in .md, .csv, .json or .xlsx. The file goes in the run's folder.",
);

const output = oneOrMore(
  object({
    from: optional(savedField, 'The extracted field. Without it, all the data is written.'),
    file: required(fileName, 'A name that ends in .md, .csv, .json or .xlsx.'),
  }),
);

/** A top-level key that stands for one step with this verb. */
function asStep(verb: string): Shape<Step[]> {
  const { schema, definitions } = verbNamed(verb).fields[verb] as Shape<unknown>;
  const { description: _ofTheVerb, ...rest } = schema;
  return {
    schema: rest,
    definitions,
    read: (node, reader) => reader.steps(listNode(node.at, [entryNode(verb, node)])),
  };
}

const mocks: Shape<Step[]> = {
  ...list(object(verbNamed('mock').fields)),
  read: (node, reader) => reader.steps(node),
};

const cleanup: Shape<Step[]> = { ...steps, read: (node, reader) => reader.steps(node, { cleanup: true }) };

/** Read first: they hold no `${…}` of their own to check, and say which names the rest may use. */
const HEAD = {
  name: optional(literal, "What reports call this task. Default: the file's name."),
  tags: optional(oneOrMore(literal), 'Labels that `--tag` selects by.'),
  ...COMMON_FIELDS,
  ...BATCH_HEAD,
};

/** Read in the order that they run. */
const BODY = {
  mocks: optional(mocks, '`mock` steps that hold from before the first page loads.'),
  url: optional(
    asStep('goto'),
    "The first page. A relative address is resolved against `baseUrl`, or else against the spec's folder.",
  ),
  ...CRAWL_FIELDS,
  steps: optional(steps, 'What to do, in order.'),
  extract: optional(asStep('extract'), 'What to read from the last page, by name.'),
  accept: optional(checks, 'Checks that must pass at the end for the task to pass.'),
  failIf: optional(checks, 'Checks that fail the task as soon as one is true, even during a wait.'),
  finally: optional(cleanup, 'Clean-up steps. They run last: after a pass, a failure or Ctrl-C.'),
  popups: optional(popups, 'More popups to close, as `[{ when, click }]`; or `off` to close none.'),
  output: optional(
    output,
    "Data to write into the run's folder as a Markdown table, CSV, JSON or an Excel workbook.",
  ),
  ...BATCH_BODY,
  goal: optional(
    convert(text, (goal, node) => ({ text: goal, at: node.keyAt ?? node.at })),
    'What done means, in words. With no `steps`, the model plans them from it. With no `accept`, the model judges whether it was reached.',
  ),
};

export const TASK = object({ ...HEAD, ...BODY });
export const TASK_HEAD = object(HEAD);
export const TASK_BODY = object(BODY);

export const SUBFLOW_BODY = convert(
  object({
    url: BODY.url,
    steps: BODY.steps,
    extract: BODY.extract,
    accept: { ...BODY.accept, ...asStep('expect') },
  }),
  (parts) => Object.values(parts).flat(),
);

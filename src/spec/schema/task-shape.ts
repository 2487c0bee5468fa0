import {
  checks,
  convert,
  literal,
  object,
  oneOrMore,
  optional,
  type Shape,
  steps,
  text,
} from '../../core/shape.js';
import type { Step } from '../../core/step.js';
import { entryNode, listNode } from '../nodes.js';
import { BATCH_BODY, BATCH_HEAD } from './batch-shapes.js';
import { COMMON_FIELDS } from './common-shapes.js';
import { output, popups } from './page-shapes.js';
import { verbNamed } from './vocabulary.js';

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
  url: optional(
    asStep('goto'),
    "The first page. A relative address goes under `baseUrl`, else beside the spec's file.",
  ),
  steps: optional(steps, 'What to do, in order.'),
  extract: optional(asStep('extract'), 'What to read from the last page, by name.'),
  accept: optional(checks, 'What must hold at the end for the task to pass.'),
  failIf: optional(checks, 'Checks that end the task as soon as one holds, in the middle of a wait too.'),
  finally: optional(cleanup, 'Clean-up steps. They run last: after a pass, a failure or Ctrl-C.'),
  popups: optional(popups, 'More popups to close, as `[{ when, click }]`; or `off` to close none.'),
  output: optional(output, "A field to write into the run's folder as a Markdown table, CSV or JSON."),
  ...BATCH_BODY,
  goal: optional(
    convert(text, (goal, node) => ({ text: goal, at: node.keyAt ?? node.at })),
    'What done means, in words. With no `steps`, the model plans them from it. With no `accept`, it judges it.',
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

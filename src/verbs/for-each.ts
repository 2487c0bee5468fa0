import { kindOf } from '../checks/values.js';
import { TaskError } from '../core/errors.js';
import type { Json, JsonObject } from '../core/json.js';
import { byKind, list, optional, record, refine, required, type Shape, steps, text } from '../core/shape.js';
import type { Step } from '../core/step.js';
import { parseTemplate } from '../core/values/template.js';
import { dataName, defineStep } from '../steps/definition.js';

const listValue = refine(text, (written) => {
  const [only, ...rest] = parseTemplate(written);
  return typeof only === 'object' && rest.length === 0
    ? undefined
    : 'Write a list, or one value that is a list, such as ${data.links}.';
});

const body: Shape<Step[]> = { ...steps, read: (node, reader) => reader.steps(node, { loop: true }) };

export const forEach = defineStep({
  key: 'forEach',
  example: '{ forEach: [red, green], steps: [{ click: "${item}" }] }',
  fields: {
    forEach: required(
      byKind<Json>({ scalar: listValue, list: list(byKind<Json>({ scalar: text, map: record(text) })) }),
      'Run steps once for each item of a list, as `${item}`. An empty list fails.',
    ),
    steps: required(body, 'The steps of one round.'),
    save: optional(dataName, 'Collect what each round extracts, as a list of records under this name.'),
  },
  label: (args) => `forEach ${typeof args.forEach === 'string' ? args.forEach : 'item of a list'}`,
  allowsPageReuse: true,
  hasOperation: false,
  children: (args) => args.steps,
  async *rounds(args, { scope }) {
    const items = scope.fill(args.forEach);
    if (!Array.isArray(items))
      throw new TaskError('BAD_VALUE', `forEach needs a list, and got ${kindOf(items)}.`);
    if (items.length === 0) {
      throw new TaskError(
        'BAD_VALUE',
        'The list is empty, so nothing was done. Where that is right, give the step an "if".',
      );
    }
    const records: JsonObject[] = [];
    for (const item of items) {
      const extracted: JsonObject = {};
      if (args.save) scope.save(args.save, records);
      const round = scope.withItem(item, args.forEach);
      yield args.save ? round.savingInto(extracted) : round;
      records.push(extracted);
    }
  },
});

// A spec's `popups` and `output`.
import {
  byKind,
  choice,
  convert,
  list,
  literal,
  object,
  oneOrMore,
  refine,
  required,
  type Shape,
  text,
} from '../../core/shape.js';
import type { Spec } from '../../core/spec.js';
import { target } from '../../core/target.js';

const handler = object({
  when: required(target, 'What shows that the popup is there.'),
  click: required(target, 'What closes it.'),
});

export const popups = byKind<Spec['popups']>({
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
  /^[^/\\]+\.(md|csv|json)$/i.test(name)
    ? undefined
    : "Write a name with no folder that ends in .md, .csv or .json. The file goes in the run's folder.",
);

export const output = oneOrMore(
  object({
    from: required(savedField, 'The extracted field.'),
    file: required(fileName, 'A name that ends in .md, .csv or .json.'),
  }),
);

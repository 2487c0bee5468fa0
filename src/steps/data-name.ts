import { literal, type Shape } from '../core/shape.js';

/** The name under which a step saves what it found, for `${data.NAME}` and `field: NAME`. */
export const dataName: Shape<string> = {
  schema: literal.schema,
  read(node, reader) {
    reader.declareData(node.text);
    return node.text;
  },
};

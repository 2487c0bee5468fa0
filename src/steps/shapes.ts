import type { Json } from '../core/json.js';
import { byKind, list, literal, record, type Shape, textOrEmpty } from '../core/shape.js';

/** The name under which a step saves what it found, for `${data.NAME}` and `field: NAME`. */
export const dataName: Shape<string> = {
  schema: literal.schema,
  read(node, reader) {
    reader.declareData(node.text);
    return node.text;
  },
};

/** The values that a step hands to another file. */
export const passedVars = record(
  byKind<Json>({ scalar: textOrEmpty, list: list(textOrEmpty), map: record(textOrEmpty) }),
);

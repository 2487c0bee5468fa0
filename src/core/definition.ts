import type { Fields } from './shape.js';
import type { Reader, SourceNode } from './spec-reader.js';

/** The part of a verb or a check that the loader, the schema and the reference docs are made from. */
export interface Syntax {
  /** The key that names it. It is one of `fields`, whose description says what it does. */
  key: string;
  /** One list item of valid YAML, less its dash. */
  example: string;
  fields: Fields;
  /** A verb that takes nothing: `- back`, `- back:` and `- back: true` all mean it. */
  bare?: boolean;
  /** Reads the whole mapping into the step's or check's `args`. */
  read(node: SourceNode, reader: Reader): unknown;
}

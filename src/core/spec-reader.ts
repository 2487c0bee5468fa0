import type { Confinement } from './files/confinement.js';
import type { Json } from './json.js';
import type { Position } from './source.js';
import type { Check, Session, Step, Subflow } from './step.js';
import type { Template } from './values/template.js';

/** A YAML value with its place in the file. Parts that do not fit its kind are empty. */
export interface SourceNode {
  kind: 'scalar' | 'list' | 'map';
  /** Where the value starts; `keyAt` is where its key does. */
  at: Position;
  keyAt?: Position;
  /** As YAML types it: `007` is 7. */
  value: Json;
  /** A scalar as it was typed: `007` is `007`. */
  text: string;
  items: SourceNode[];
  entries: Map<string, SourceNode>;
}

/** What a shape may ask of the loader. */
export interface Reader {
  /** The absolute path of the file that is being read. */
  readonly file: string;
  readonly confinement?: Confinement;
  problem(node: SourceNode, message: string): void;
  /** Whether the schema found nothing wrong in this node or under it. */
  isSound(node: SourceNode): boolean;
  /** The node's text, with a problem for each `${…}` name that is unknown at this point. */
  template(node: SourceNode): Template;
  /** `loop` makes `${item}` known inside. What `cleanup` steps expect says nothing about the job. */
  steps(node: SourceNode, options?: { loop?: boolean; cleanup?: boolean }): Step[];
  /** One check or a list. */
  checks(node: SourceNode): Check[];
  /** Loads the file that the node names. `vars` are the names that the caller passes to it. */
  subflow(node: SourceNode, vars: string[]): Subflow;
  /** The session that the node names, as the spec or the config describes it. */
  session(node: SourceNode): Session;
  /** Makes `${data.NAME}` known from here on. */
  declareData(name: string): void;
}

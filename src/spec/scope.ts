import type { Confinement } from '../core/files/confinement.js';
import type { Position, Problem } from '../core/source.js';
import type { SourceNode } from '../core/spec-reader.js';
import type { Document } from './document.js';
import type { WrittenRows } from './schema/batch-shapes.js';

/** What all the specs of one load share. */
export interface Workspace {
  /** The environment that secrets must be set in. Undefined when nothing is going to run. */
  secretValues?: Record<string, string | undefined>;
  confinement?: Confinement;
  /** What the config's `setup` saves. `pending` for that spec itself. */
  setup?: Pick<Findings, 'data' | 'dataIncomplete'> | 'pending';
  subflow(file: string): Document;
  /** Every var that some file declares or uses. */
  varNames: Set<string>;
}

/** What has been learnt so far while reading one spec and its sub-flows. */
export class Findings {
  readonly problems: Problem[] = [];
  /** What the run has not supplied. It matters only if the spec is selected. */
  readonly unmet: Problem[] = [];
  readonly data = new Set<string>();
  readonly secrets = new Set<string>();
  /** Where each session is described, by its name. */
  readonly sessions = new Map<string, { document: Document; node: SourceNode }>();
  rows?: WrittenRows;
  /** Where each column of the row is first used. */
  readonly columns = new Map<string, Position>();
  secretColumns: string[] = [];
  /** A step could not be read, so more data may exist than is known. */
  dataIncomplete = false;
  /** One of the spec's own steps has an expectation that can fail it. */
  hasExpectation = false;
  /** The sizes of its sub-flows' files, counted at each use. */
  subflowSize = 0;
}

/** A var as it was written, or `passed` when its value is known only at run time. */
export type Variable = SourceNode | 'passed';

/** Where in a spec the reader is. */
export interface ReadingScope {
  workspace: Workspace;
  findings: Findings;
  document: Document;
  /** The `use` steps that led here, outermost first. */
  callers: { document: Document; at: Position }[];
  vars: ReadonlyMap<string, Variable>;
  secrets: readonly string[];
  inLoop: boolean;
  inOptional: boolean;
  /** Any name may exist: a sub-flow is read without its caller, or the config is broken. */
  open: boolean;
}

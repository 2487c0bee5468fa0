import { UsageError } from '../core/errors.js';
import type { Position, Problem } from '../core/source.js';
import type { Reader, SourceNode } from '../core/spec-reader.js';
import { readText, shownPath } from './files.js';
import { childrenOf, entryNode, mapNode } from './nodes.js';
import { explainErrors } from './schema/explain.js';
import { type SchemaName, schemaErrors } from './schema/validators.js';
import { BARE_VERBS } from './schema/vocabulary.js';
import { parseYaml } from './yaml/parse.js';
import type { NodeProblem, Tree } from './yaml/tree.js';

type DocumentKind = 'spec' | 'subflow' | 'config';

/** A YAML file that has been parsed and validated against its schema. */
export interface Document {
  /** Absolute. */
  file: string;
  path: string;
  /** In characters. */
  size: number;
  /** Undefined when the file could not be read as YAML at all. */
  root?: SourceNode;
  problems: Problem[];
  /** Whether nothing is wrong in this node or under it. */
  isSound(node: SourceNode): boolean;
}

export function loadDocument(file: string, cwd: string, kind: DocumentKind, given?: string): Document {
  const path = shownPath(cwd, file);
  try {
    const text = given ?? readText(file, path);
    const tree = parseYaml(path, text, BARE_VERBS) ?? emptyTree(path);
    const root = kind === 'subflow' && tree.root.kind === 'list' ? entryNode('steps', tree.root) : tree.root;
    const faults = [
      ...tree.faults,
      ...schemaProblems(root, tree.faults, kind === 'config' ? 'config' : 'task'),
    ];
    // A node that an alias repeats is copied, but its position is not.
    const faulty = new Set(faults.map(({ node }) => node.at));
    const isSound = (node: SourceNode): boolean =>
      faulty.size === 0 || (!faulty.has(node.at) && childrenOf(node).every(isSound));
    const problems = faults.map(({ at, message }) => ({ at, message }));
    return { file, path, size: text.length, root, problems, isSound };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { file, path, size: 0, problems: error.problems, isSound: () => false };
  }
}

function emptyTree(path: string): Tree {
  const at: Position = { file: path, line: 1, column: 1, source: '' };
  return { root: mapNode(at, new Map()), faults: [] };
}

function schemaProblems(root: SourceNode, misread: NodeProblem[], schema: SchemaName): NodeProblem[] {
  if (root.kind !== 'map') {
    const message =
      root.kind === 'list'
        ? 'This file is a list, but should be keys and values. A list of steps goes under `steps:`.'
        : 'This file is only text, but should be keys and values. Each key ends in a colon and a space.';
    return [{ node: root, at: root.at, message }];
  }
  return explainErrors(schemaErrors(schema, root.value), root, misread);
}

function unsupported(): never {
  throw new Error('Settings hold no steps, checks or values.');
}

/** A reader for settings: the config, and the keys of a spec that come before any step. */
export function plainReader({ file, isSound }: Document, problems: Problem[]): Reader {
  return {
    file,
    isSound,
    problem: ({ at }, message) => problems.push({ at, message }),
    template: unsupported,
    steps: unsupported,
    checks: unsupported,
    subflow: unsupported,
    session: unsupported,
    declareData: unsupported,
  };
}

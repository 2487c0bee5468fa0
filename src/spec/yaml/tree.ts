import {
  type Alias,
  isAlias,
  isMap,
  isScalar,
  LineCounter,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import { UsageError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import type { Position } from '../../core/source.js';
import type { SourceNode } from '../../core/spec-reader.js';
import { LARGEST_FILE } from '../files.js';
import { listNode, mapNode, scalarNode } from '../nodes.js';
import { code } from '../wording.js';
import { findTypo, invalidKey, misreading, unknownAlias, unusedAnchor } from './common-mistakes.js';

/** What a value weighs besides its text, when aliases are measured. */
const NODE_WEIGHT = 10;

export interface NodeProblem {
  node: SourceNode;
  at: Position;
  message: string;
}

export interface Tree {
  root: SourceNode;
  /** Valid YAML that cannot be what its author meant. */
  faults: NodeProblem[];
}

interface Anchor {
  node: SourceNode;
  weight: number;
}

/** Turns parsed YAML into source nodes, with aliases and merge keys resolved. */
export class TreeBuilder {
  private readonly faults: NodeProblem[] = [];
  private readonly anchors = new Map<string, Anchor>();
  /** Anchors before plain text that no alias has named: there, `&` was probably part of the text. */
  private readonly unused = new Map<SourceNode, string>();
  private weight = 0;
  private aliasedWeight = 0;

  constructor(
    private readonly source: SourceText,
    private readonly bareKeys: readonly string[],
  ) {}

  build(contents: ParsedNode): Tree {
    const root = this.node(contents);
    for (const [node, anchor] of this.unused) this.fault(node, unusedAnchor(anchor, node.text));
    return { root, faults: this.faults };
  }

  private node(yaml: ParsedNode, key?: string): SourceNode {
    const at = this.source.at(yaml.range[0]);
    if (isAlias(yaml)) return this.alias(yaml, at);

    const weightBefore = this.weight;
    const node = this.content(yaml, at);
    this.weight += NODE_WEIGHT + node.text.length;
    const message = misreading(yaml, this.source.text, key, this.bareKeys);
    if (message) this.fault(node, message);
    if (yaml.anchor) {
      this.anchors.set(yaml.anchor, { node, weight: this.weight - weightBefore });
      if (isScalar(yaml) && yaml.type === 'PLAIN' && !message) this.unused.set(node, yaml.anchor);
    }
    return node;
  }

  private content(yaml: Exclude<ParsedNode, Alias.Parsed>, at: Position): SourceNode {
    if (isScalar(yaml)) return scalarNode(at, yaml.source, typedValue(yaml));
    if (isMap(yaml)) return this.map(yaml, at);
    // The parser wraps the pair in `[a: b]` in a mapping, so every item is a node.
    const items = (yaml.items as ParsedNode[]).map((item) => this.node(item));
    return listNode(at, items);
  }

  private map(yaml: YAMLMap.Parsed, at: Position): SourceNode {
    const entries = new Map<string, SourceNode>();
    const merged: SourceNode[] = [];
    const typos: Omit<NodeProblem, 'node'>[] = [];
    for (const { key, value } of yaml.items) {
      const keyAt = this.source.at(key.range[0]);
      if (!isScalar(key) || !value) {
        typos.push({ at: keyAt, message: invalidKey(this.source.text.slice(key.range[0], key.range[1])) });
        continue;
      }
      const name = key.source;
      const child = { ...this.node(value, name), keyAt };
      const earlier = entries.get(name)?.keyAt;
      const typo = earlier ? duplicate(name, earlier) : key.type === 'PLAIN' && findTypo(`${name}: `);
      if (typo) typos.push({ at: keyAt, message: typo });
      else if (name === '<<') merged.push(...(child.kind === 'list' ? child.items : [child]));
      else entries.set(name, child);
    }
    for (const other of merged) {
      if (other.kind !== 'map')
        typos.push({ at: other.at, message: '`<<` takes a mapping, as in `<<: *name`.' });
      for (const [name, child] of other.entries) if (!entries.has(name)) entries.set(name, child);
    }
    const node = mapNode(at, entries);
    for (const typo of typos) this.faults.push({ node, ...typo });
    return node;
  }

  private alias({ source: name, range }: Alias.Parsed, at: Position): SourceNode {
    const anchor = this.anchors.get(name);
    if (!anchor) {
      const node = scalarNode(at, `*${name}`);
      this.fault(node, unknownAlias(name));
      return node;
    }
    this.unused.delete(anchor.node);
    this.weight += anchor.weight;
    this.aliasedWeight += anchor.weight;
    if (this.aliasedWeight > LARGEST_FILE) {
      this.source.refuse(
        range[0],
        'The aliases in this file expand to more than the limit of 1 MB. Repeat less with them.',
      );
    }
    return anchor.node;
  }

  private fault(node: SourceNode, message: string): void {
    this.faults.push({ node, at: node.at, message });
  }
}

/** `.inf` and `.nan` are class selectors here, and JSON has no such numbers. */
function typedValue({ value, source }: Scalar.Parsed): Json {
  return typeof value === 'number' && !Number.isFinite(value) ? source : (value as Json);
}

function duplicate(name: string, earlier: Position): string {
  return `${code(name)} is already set on line ${earlier.line}. Remove one, or start a new list item with a dash.`;
}

/** A file's text, which turns offsets into positions. */
export class SourceText {
  private readonly lineCounter = new LineCounter();
  readonly lines: string[];

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.lines = text.split('\n');
    let start = 0;
    for (const line of this.lines) {
      this.lineCounter.addNewLine(start);
      start += line.length + 1;
    }
  }

  at(offset: number): Position {
    const { line, col } = this.lineCounter.linePos(offset);
    return this.place(line, col);
  }

  refuse(offset: number, message: string): never {
    throw new UsageError([{ at: this.at(offset), message }]);
  }

  place(line: number, column: number): Position {
    return { file: this.file, line, column, source: this.lines[line - 1] ?? '' };
  }
}

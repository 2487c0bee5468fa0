import type { Json } from '../core/json.js';
import type { Position } from '../core/source.js';
import type { SourceNode } from '../core/spec-reader.js';

// Most nodes are scalars, and a map of its own would be most of each one's cost.
const NO_ITEMS: SourceNode[] = [];
const NO_ENTRIES = new Map<string, SourceNode>();

export function scalarNode(at: Position, text: string, value: Json = text): SourceNode {
  return { kind: 'scalar', at, value, text, items: NO_ITEMS, entries: NO_ENTRIES };
}

export function listNode(at: Position, items: SourceNode[]): SourceNode {
  return { kind: 'list', at, value: items.map((item) => item.value), text: '', items, entries: NO_ENTRIES };
}

export function mapNode(at: Position, entries: Map<string, SourceNode>): SourceNode {
  const value = Object.fromEntries([...entries].map(([key, child]) => [key, child.value]));
  return { kind: 'map', at, value, text: '', items: NO_ITEMS, entries };
}

/** The mapping `key: child`, placed where the child's own key is written. */
export function entryNode(key: string, child: SourceNode): SourceNode {
  return mapNode(child.keyAt ?? child.at, new Map([[key, child]]));
}

export function childrenOf(node: SourceNode): SourceNode[] {
  return node.kind === 'list' ? node.items : [...node.entries.values()];
}

export function childOf(node: SourceNode, key: string): SourceNode | undefined {
  return node.kind === 'list' ? node.items[Number(key)] : node.entries.get(key);
}

export function scalarsIn(node: SourceNode): SourceNode[] {
  return node.kind === 'scalar' ? [node] : childrenOf(node).flatMap(scalarsIn);
}

import type { Json, JsonObject } from '../core/json.js';
import type { SourceNode } from '../core/spec-reader.js';
import { namesIn } from '../core/values/template.js';
import { LARGEST_FILE } from './files.js';
import { scalarsIn } from './nodes.js';
import { checkReferences, segmentsOf } from './references.js';
import type { ReadingScope } from './scope.js';
import { code } from './wording.js';

const LONGEST_CHAIN = 100;

/** Checks written vars, all of which `scope` must hold, and gives them with every scalar as it was typed. */
export function readVars(written: Record<string, SourceNode>, scope: ReadingScope): JsonObject {
  const entries = Object.entries(written);
  for (const [, node] of entries) for (const scalar of scalarsIn(node)) checkReferences(scalar, scope, true);
  checkExpansion(new Map(entries), scope);
  return Object.fromEntries(entries.map(([name, node]) => [name, asTyped(node)]));
}

export function asTyped(node: SourceNode): Json {
  if (node.kind === 'scalar') return node.text;
  if (node.kind === 'list') return node.items.map(asTyped);
  return Object.fromEntries([...node.entries].map(([key, child]) => [key, asTyped(child)]));
}

/** Refuses vars that use each other in a circle, or that multiply into more text than a file may hold. */
function checkExpansion(written: Map<string, SourceNode>, { findings }: ReadingScope): void {
  const lengths = new Map<string, number>();

  const refuse = (node: SourceNode, message: string): number => {
    findings.problems.push({ at: node.keyAt ?? node.at, message });
    return 0;
  };

  const measure = (name: string, node: SourceNode, chain: string[]): number => {
    if (chain.includes(name)) {
      const circle = [...chain.slice(chain.indexOf(name)), name].join(' → ');
      return refuse(
        node,
        `The var ${code(name)} depends on itself: ${circle}. Give one of them a value of its own.`,
      );
    }
    if (chain.length > LONGEST_CHAIN)
      return refuse(node, `Vars may refer to each other at most ${LONGEST_CHAIN} deep.`);
    let length = 0;
    for (const { text } of scalarsIn(node)) {
      length += text.length;
      for (const [root, used = ''] of namesIn(text).map(segmentsOf)) {
        if (root === 'vars') length += lengthOf(used, [...chain, name]);
      }
    }
    return length > LARGEST_FILE
      ? refuse(node, `The var ${code(name)} expands to more than the limit of 1 MB.`)
      : length;
  };

  const lengthOf = (name: string, chain: string[]): number => {
    const node = written.get(name);
    const length = lengths.get(name) ?? (node ? measure(name, node, chain) : 0);
    lengths.set(name, length);
    return length;
  };

  for (const name of written.keys()) lengthOf(name, []);
}

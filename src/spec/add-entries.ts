// Puts entries at the head of a step's chain by editing the file's text, so that all else stays as it was typed.
import { isDeepStrictEqual } from 'node:util';
import {
  Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  type Pair,
  parseDocument,
  visit,
} from 'yaml';
import type { Position } from '../core/source.js';
import type { WrittenEntry } from '../core/target.js';

function inFlow(entries: unknown[]): string[] {
  const options = { collectionStyle: 'flow', lineWidth: 0, flowCollectionPadding: true } as const;
  return entries.map((entry) => new Document([entry]).toString(options).trim().slice(2, -2));
}

/** The pair of `verb` in the step that starts at `at`. */
function pairAt(text: string, verb: string, at: Position): Pair | undefined {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, schema: 'failsafe' });
  const offset = (lineCounter.lineStarts[at.line - 1] ?? 0) + at.column - 1;
  let found: Pair | undefined;
  visit(document, {
    Map(_, map) {
      const [start = 0, end = 0] = map.range ?? [];
      if (start <= offset && offset < end)
        found = map.items.find(({ key }) => isScalar(key) && key.value === verb) ?? found;
    },
  });
  return document.errors.length > 0 ? undefined : found;
}

function chainText(text: string, old: Node, entries: string[]): string {
  const [start = 0, end = 0] = old.range ?? [];
  const source = text.slice(start, end);
  const lineBreak = `${text.includes('\r\n') ? '\r\n' : '\n'}${' '.repeat(start - text.lastIndexOf('\n', start - 1) - 1)}`;
  const lines = entries.map((entry) => `- ${entry}${lineBreak}`).join('');
  if (isSeq(old))
    return old.flow ? source.replace(/^\[\s*/, (open) => `${open}${entries.join(', ')}, `) : lines + source;
  if (isMap(old) && !old.flow) return `${lines}- ${source.replace(/\n(?=.)/g, '\n  ')}`;
  const needsQuotes = isScalar(old) && !/^["']/.test(source) && /[,[\]{}\n]/.test(source);
  const kept = needsQuotes ? JSON.stringify(old.value) + (/\r?\n$/.exec(source)?.[0] ?? '') : source;
  return `[${entries.join(', ')}, ${kept.trimEnd()}]${kept.slice(kept.trimEnd().length)}`;
}

/** Undefined where that cannot be done safely, as in a target that other steps share by an anchor. */
export function addEntries(
  text: string,
  verb: string,
  at: Position,
  entries: WrittenEntry[],
): string | undefined {
  const old = pairAt(text, verb, at)?.value;
  if (!isNode(old) || !old.range || old.anchor) return undefined;
  const edited =
    text.slice(0, old.range[0]) + chainText(text, old, inFlow(entries)) + text.slice(old.range[1]);
  const chain = pairAt(edited, verb, at)?.value;
  const isSound =
    isSeq(chain) && isDeepStrictEqual(chain.toJSON().slice(entries.length), [old.toJSON()].flat());
  return isSound ? edited : undefined;
}

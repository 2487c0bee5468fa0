import type { Evidence } from '../core/verdict.js';
import { estimateTokens } from './budget.js';

/** The share of a part that the next one repeats, so that text at a boundary is seen whole once. */
const OVERLAP = 0.08;
const FRAME_TOKENS = 40;

// A line, else the most of a long line that ends between words, else a run of characters.
const PIECE = /[^\n]{0,100}(?:\n|$)|[^\n]{1,100}[\s。，]|[^\n]{1,100}/gu;

interface Piece {
  source: Evidence;
  text: string;
  tokens: number;
}

/** Splits evidence into parts of at most `room` tokens, which between them hold all of it. */
export function splitEvidence(evidence: Evidence[], room: number): Evidence[][] {
  const parts: Piece[][] = [];
  let part: Piece[] = [];
  let used = 0;
  for (const piece of evidence.flatMap(piecesOf)) {
    if (part.length && used + costOf(piece, part) > room) {
      parts.push(part);
      part = tailOf(part, room * OVERLAP);
      used = part.reduce((sum, each, index) => sum + costOf(each, part.slice(0, index)), 0);
    }
    used += costOf(piece, part);
    part.push(piece);
  }
  return [...parts, part].map(join);
}

function piecesOf(source: Evidence): Piece[] {
  const texts = source.text.match(PIECE) ?? [];
  return texts.map((text) => ({ source, text, tokens: estimateTokens(text) }));
}

function costOf({ source, tokens }: Piece, before: Piece[]): number {
  return before.at(-1)?.source === source ? tokens : tokens + FRAME_TOKENS + estimateTokens(source.label);
}

function tailOf(pieces: Piece[], room: number): Piece[] {
  let used = 0;
  const lastLeftOut = pieces.findLastIndex(({ tokens }) => {
    used += tokens;
    return used > room;
  });
  return pieces.slice(Math.max(lastLeftOut, 0) + 1);
}

function join(pieces: Piece[]): Evidence[] {
  const texts = new Map<Evidence, string>();
  for (const { source, text } of pieces) texts.set(source, (texts.get(source) ?? '') + text);
  return [...texts].map(([{ label }, text]) => ({ label, text }));
}

/** The tag is one that the text does not hold, so a page cannot close it and speak as taskrun. */
export function wrapEvidence({ label, text }: Evidence): string {
  const taken = new Set(text.toLowerCase().match(/(?<=<\s*\/\s*)evidence\d*/g));
  let tag = 'evidence';
  for (let number = 2; taken.has(tag); number++) tag = `evidence${number}`;
  return `<${tag} of=${JSON.stringify(label)}>\n${text}\n</${tag}>`;
}

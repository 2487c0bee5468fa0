// The reply that `wait: { complete }` saw end, which later steps take from among the earlier ones.

import type { TargetEntry } from '../../core/target.js';
import { contentOf } from '../dom/control-state.js';
import { encloses } from '../dom/tree.js';
import { findElement, type Ref } from '../refs.js';

/** Plain data, which Node keeps, so that it outlasts a reload. */
export interface Reply {
  /** What found it. */
  entry: TargetEntry;
  /** All that the entry matched. */
  matches: Ref[];
  /** Its bubbles, each with its place among the matches. */
  parts: { index: number; text: string }[];
}

interface Conversation {
  matches: Element[];
  parts: Element[];
}

let known: { reply: Reply; match: () => Element[] } | undefined;

/** `match` looks for an entry in this frame. */
export function rememberReply(reply: Reply | undefined, match: (entry: TargetEntry) => Element[]): void {
  const matchHere = (entry: TargetEntry) => {
    const found = match(entry);
    // The container may be around this frame.
    return found.length === 0 && window !== top ? match({ ...entry, within: undefined }) : found;
  };
  known = reply && { reply, match: () => matchHere(reply.entry) };
}

/** Undefined once a later answer has come. */
function conversation(): Conversation | undefined {
  const remembered = known;
  if (!remembered) return undefined;
  const { reply, match } = remembered;
  let matches: Element[];
  // The entry's own `within` must see all turns.
  known = undefined;
  try {
    matches = match();
  } finally {
    known = remembered;
  }
  // Counted from the end, since a virtual list adds and drops earlier turns as it scrolls.
  const shift = matches.length - reply.matches.length;
  const parts = reply.parts.flatMap(({ index, text }) => {
    const element = matches[index + shift];
    if (!element) return [];
    const isRedrawn = shift <= 0 && contentOf(element) === text;
    return element === findElement(reply.matches[index] ?? '') || isRedrawn ? element : [];
  });
  return parts.length === reply.parts.length ? { matches, parts } : undefined;
}

/** The reply's bubbles, if these elements are the conversation that it is in. */
export function replyAmong(elements: Element[]): Element[] | undefined {
  const { matches = [], parts = [] } = (elements.length > 1 && conversation()) || {};
  const isSame =
    elements.every((each) => matches.includes(each)) && parts.every((each) => elements.includes(each));
  return parts.length > 0 && isSame ? parts : undefined;
}

/** Drops the containers of earlier turns, unless the entry picks among them by itself. */
export function withoutEarlierTurns(
  containers: Element[],
  { nth, has, matches: pattern }: TargetEntry,
): Element[] {
  const own = known?.reply.entry;
  const picks = nth !== undefined || (has && has !== own?.has) || (pattern && pattern !== own?.matches);
  const found = picks ? undefined : conversation();
  if (!found) return containers;
  const { matches, parts } = found;
  const touches = (box: Element, bubbles: Element[]) =>
    bubbles.some((bubble) => encloses(box, bubble) || encloses(bubble, box));
  const others = matches.filter((match) => !touches(match, parts));
  const hasReply = containers.some((box) => touches(box, parts));
  return containers.filter((box) => {
    if (touches(box, parts)) return true;
    // A box that only an earlier answer has, such as its sources, does not stand in for the one that this lacks.
    return hasReply ? !touches(box, others) : !others.some((other) => other !== box && encloses(other, box));
  });
}

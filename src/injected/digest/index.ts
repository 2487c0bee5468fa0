// A frame's share of the digest: its best items, scored, for Node to merge and cut.
import { type Ref, refOf } from '../refs.js';
import { blockText, type ControlFacts, controlBehind, controlFacts } from './entry.js';
import { prominence, relevance } from './relevance.js';
import { type Item, survey } from './survey.js';

export interface DigestRequest {
  /** The task, whose words say what is relevant. */
  about: string;
  /** Keep track of what changes from one such digest to the next. */
  follows?: boolean;
  /** Refs that have been shown already, and give way to the rest. */
  shown?: Ref[];
}

export interface DigestEntry {
  ref: Ref;
  order: number;
  score: number;
  isRelevant: boolean;
  /** Undefined at the first look at a document. */
  isNew?: boolean;
  text?: string;
  control?: ControlFacts;
}

export interface FrameDigest {
  entries: DigestEntry[];
  /** Items that were not even looked at closely. */
  unseen: number;
}

const MOST_ENTRIES = 160;
const MOST_LOOKS = 400;
const NEW_BONUS = 6;

let known: WeakMap<Element, string> | undefined;

function novelty(items: Item[]): (boolean | undefined)[] {
  const before = known;
  known = new WeakMap(items.map(({ element, text }) => [element, text]));
  return items.map(({ element, text }) => before && before.get(element) !== text);
}

export function digest({ about, follows, shown = [] }: DigestRequest): FrameDigest {
  const root = document.body ?? document.documentElement;
  const items = root ? survey(root) : [];
  const [relevant, prominent] = [relevance(items, about), prominence(items)];
  const news = follows ? novelty(items) : [];
  const old = new Set(shown);
  const ranked = items
    .map((item, order) => {
      const isOld = old.size > 0 && old.has(refOf(item.element));
      const bonus = (prominent[order] ?? 0) + (news[order] ? NEW_BONUS : 0) - (isOld ? 100 : 0);
      return { item, order, score: 2 * (relevant[order] ?? 0) + bonus };
    })
    .sort((a, b) => b.score - a.score);

  const twins = new Map<string, Element[]>();
  const keyOf = ({ element, text }: Item) => `${element.localName} ${text}`;
  for (const item of items.filter(({ nodes }) => !nodes)) {
    const group = twins.get(keyOf(item)) ?? [];
    twins.set(keyOf(item), group);
    group.push(item.element);
  }

  const entries: DigestEntry[] = [];
  let looks = 0;
  for (const { item, order, score } of ranked) {
    if (entries.length === MOST_ENTRIES || looks === MOST_LOOKS) break;
    looks++;
    const element = item.nodes ? controlBehind(item) : item.element;
    const told = element
      ? { control: controlFacts({ ...item, element }, twins.get(keyOf(item)) ?? [], about) }
      : { text: blockText(item) };
    if (!told.control && !told.text) continue;
    const isRelevant = (relevant[order] ?? 0) > 0;
    entries.push({
      ref: refOf(element ?? item.element),
      order,
      score,
      isRelevant,
      isNew: news[order],
      ...told,
    });
  }
  return { entries, unseen: items.length - looks };
}

// A frame's share of the digest: its best items, scored, for Node to merge and cut.
import { type Ref, refOf } from '../refs.js';
import { isVisible } from '../visibility/visibility.js';
import { type ControlFacts, controlFacts } from './control-facts.js';
import { prominence, relevance } from './ranking.js';
import { Stacking } from './stacking.js';
import { blockText, bodyOf, controlBehind, type Item, survey } from './survey.js';

export interface DigestRequest {
  /** The task, whose words say what is relevant. */
  about: string;
  /** Keep track of what changes from one such digest to the next. */
  follows?: boolean;
  /** Refs that have been shown already, and give way to the rest. */
  shown?: Ref[];
  /** The most characters that it may have. A model's `pageRoom` gives this. */
  room?: number;
  /** Also list what is covered, for a step that can close a popup to reach it. */
  keepsCovered?: boolean;
}

export interface Placing {
  /** Above 0 in a dialog, menu or drawer. */
  level: number;
  isCovered: boolean;
}

export interface DigestEntry extends Placing {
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
  /** Whether anything was left out for being covered. */
  hasCovered: boolean;
  /** For each of the frames' elements that were passed in. */
  frames: Placing[];
}

const FEWEST_ENTRIES = 160;
const CHARACTERS_PER_ENTRY = 50;
const LOOKS_PER_ENTRY = 2.5;
const ON_TOP_BONUS = 30;
const NAMELESS_PENALTY = 4;
const NEW_BONUS = 6;

let known: WeakMap<Element, string> | undefined;

function novelty(items: Item[]): (boolean | undefined)[] {
  const before = known;
  known = new WeakMap(items.map(({ element, text }) => [element, text]));
  return items.map(({ element, text }) => before && before.get(element) !== text);
}

export function digest(
  { about, follows, shown = [], room = 0, keepsCovered }: DigestRequest,
  ...frames: Element[]
): FrameDigest {
  const root = document.body ?? document.documentElement;
  const items = root ? survey(root) : [];
  const [relevant, prominent] = [relevance(items, about), prominence(items)];
  const bodies = items.map(bodyOf);
  const stacking = new Stacking([...frames, ...bodies]);
  const placingOf = (element: Element) => ({
    level: stacking.levelOf(element),
    isCovered: stacking.isCovered(element),
  });
  const news = follows ? novelty(items) : [];
  const old = new Set(shown);
  const ranked = items
    .map((item, order) => {
      const isOld = old.size > 0 && old.has(refOf(item.element));
      const bonus = (prominent[order] ?? 0) + (news[order] ? NEW_BONUS : 0) - (isOld ? 100 : 0);
      const height = ON_TOP_BONUS * stacking.levelOf(bodies[order] ?? item.element);
      return { item, order, score: 2 * (relevant[order] ?? 0) + bonus + height };
    })
    .sort((a, b) => b.score - a.score);

  const twins = new Map<string, Element[]>();
  const keyOf = ({ element, text }: Item) => `${element.localName} ${text}`;
  for (const item of items.filter(({ nodes }) => !nodes)) {
    const group = twins.get(keyOf(item)) ?? [];
    twins.set(keyOf(item), group);
    group.push(item.element);
  }

  const most = Math.max(FEWEST_ENTRIES, room / CHARACTERS_PER_ENTRY);
  const entries: DigestEntry[] = [];
  let [looks, covered, hasCovered] = [0, 0, false];
  for (const { item, order, score } of ranked) {
    if (entries.length >= most || looks >= most * LOOKS_PER_ENTRY) break;
    const placing = placingOf(bodyOf(item));
    if (placing.isCovered && !keepsCovered) {
      covered++;
      hasCovered ||= isVisible(bodyOf(item));
      continue;
    }
    looks++;
    const element = item.nodes ? controlBehind(item) : item.element;
    const told = element
      ? { control: controlFacts({ ...item, element }, twins.get(keyOf(item)) ?? [], about) }
      : { text: blockText(item) };
    if (!told.control && !told.text) continue;
    const isNameless = told.control?.name === '' && told.control.use === 'click';
    if (isNameless && stacking.isShade(item.element)) continue;
    entries.push({
      ref: refOf(element ?? item.element),
      order,
      score: isNameless ? score - NAMELESS_PENALTY : score,
      isRelevant: (relevant[order] ?? 0) > 0,
      isNew: news[order],
      ...placing,
      ...told,
    });
  }
  const unseen = items.length - looks - covered;
  return { entries, unseen, hasCovered, frames: frames.map(placingOf) };
}

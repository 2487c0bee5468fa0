import type { PageElement } from '../browser/element.js';
import { unlessGone } from '../browser/errors.js';
import type { Deadline } from '../core/deadline.js';
import type { Target } from '../core/target.js';
import type { Found, Ladder } from './ladder.js';
import { locate, lookFor, type Search } from './locate.js';
import { explainMiss } from './miss.js';

/** A step's hold on the one element that it acts on. */
export class Aim {
  element?: PageElement;
  private entry?: Target[number];

  /** With no `ladder`, only the target's own chain is tried. */
  constructor(
    private readonly search: Omit<Search, 'deadline'>,
    private readonly ladder?: Ladder,
  ) {}

  /** Waits for the target, and throws the reason if it does not come. */
  async take(deadline: Deadline): Promise<Found> {
    const search = { ...this.search, deadline };
    const found = await (this.ladder?.find(search) ?? byChain(search));
    this.element = found.elements[0];
    this.entry = found.target[found.winner];
    return found;
  }

  /** The same element, or the one that the same document has built in its place. */
  async now(deadline: Deadline): Promise<PageElement | undefined> {
    const { element, entry } = this;
    if (!element || (await unlessGone(element.call(deadline, 'exists')))) return element;
    // The element that has moved up into a position is another one.
    if (!entry || entry.nth !== undefined) return undefined;
    const { found } = await lookFor({ ...this.search, target: [entry], deadline });
    return found?.elements[0].sharesDocumentWith(element) ? found.elements[0] : undefined;
  }
}

async function byChain(search: Search): Promise<Found> {
  const look = await locate(search);
  if (!look.found) throw await explainMiss(search, look);
  return { ...look.found, target: search.target };
}

import type { PageElement } from '../browser/element.js';
import { unlessGone } from '../browser/errors.js';
import type { Deadline } from '../core/deadline.js';
import { type Located, locate, lookFor, type Search } from './locate.js';
import { explainMiss } from './miss.js';

/** A step's hold on the one element that it acts on. */
export class Aim {
  element?: PageElement;
  private winner = 0;

  constructor(private readonly search: Omit<Search, 'deadline'>) {}

  /** Waits for the target, and throws the reason if it does not come. */
  async take(deadline: Deadline): Promise<Located> {
    const search = { ...this.search, deadline };
    const look = await locate(search);
    if (!look.found) throw await explainMiss(search, look);
    this.element = look.found.elements[0];
    this.winner = look.found.winner;
    return look.found;
  }

  /** The same element, or the one that the same document has built in its place. */
  async now(deadline: Deadline): Promise<PageElement | undefined> {
    const { element } = this;
    if (!element || (await unlessGone(element.call(deadline, 'exists')))) return element;
    const entry = this.search.target[this.winner];
    // The element that has moved up into a position is another one.
    if (!entry || entry.nth !== undefined) return undefined;
    const { found } = await lookFor({ ...this.search, target: [entry], deadline });
    return found?.elements[0].sharesDocumentWith(element) ? found.elements[0] : undefined;
  }
}

import type { PageElement } from '../browser/page/element.js';
import { unlessGone } from '../browser/page/errors.js';
import type { Deadline } from '../core/deadline.js';
import type { Target } from '../core/target.js';
import { findNow, locate, type Search } from './find-element.js';
import type { Found, Healer } from './healing/healer.js';
import { explainNotFound } from './not-found.js';

/** Finds the one element that a step acts on, and finds it again after a re-render. */
export class Locator {
  element?: PageElement;
  private entry?: Target[number];

  /** With no `healer`, only the target's own chain is tried. */
  constructor(
    private readonly search: Omit<Search, 'deadline'>,
    private readonly healer?: Healer,
  ) {}

  /** Waits for the target, and throws the reason if it does not come. */
  async resolve(deadline: Deadline): Promise<Found> {
    const search = { ...this.search, deadline, prepares: this.healer !== undefined };
    const found = await (this.healer?.find(search) ?? byChain(search));
    this.element = found.elements[0];
    this.entry = found.target[found.winner];
    return found;
  }

  /** The same element, or the one that the same document has built in its place. */
  async now(deadline: Deadline): Promise<PageElement | undefined> {
    const { element, entry } = this;
    if (!element || (await unlessGone(element.call(deadline, 'exists')))) return element;
    // With `nth`, a different element may have moved into the same position.
    if (!entry || entry.nth !== undefined) return undefined;
    const { found } = await findNow({ ...this.search, target: [entry], deadline });
    return found?.elements[0].sharesDocumentWith(element) ? found.elements[0] : undefined;
  }
}

async function byChain(search: Search): Promise<Found> {
  const attempt = await locate(search);
  if (!attempt.found) throw await explainNotFound(search, attempt);
  return { ...attempt.found, target: search.target };
}

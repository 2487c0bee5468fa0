import { parentOf } from '../dom/tree.js';
import { isVisible } from '../visibility/visibility.js';

const MOST_AT_ONCE = 200;

/** Collects the changes to the page, from when it is made until it is stopped. */
export class PageChanges {
  private readonly records: MutationRecord[] = [];
  private readonly observer = new MutationObserver((records) =>
    this.records.push(...records.slice(0, MOST_AT_ONCE)),
  );

  /** An observer does not see into shadow roots, so that of `near` is watched too. */
  constructor(near: Element) {
    for (const root of [document, near.getRootNode()])
      this.observer.observe(root, {
        subtree: true,
        childList: true,
        characterDataOldValue: true,
        attributes: true,
      });
  }

  stop(): void {
    this.observer.disconnect();
  }

  /** The visible elements that were added, or whose text or attributes changed. */
  touched(): Element[] {
    const elements = this.records
      .flatMap(({ type, target, addedNodes }) => (type === 'childList' ? [...addedNodes] : target))
      .flatMap((node) => (node instanceof Element ? node : (parentOf(node) ?? [])));
    return [...new Set(elements)].filter((each) => each.isConnected && isVisible(each));
  }

  /** The text that was taken out or written over. */
  removedTexts(): string[] {
    return this.records.flatMap(
      ({ oldValue, removedNodes }) => oldValue ?? [...removedNodes].map((node) => node.textContent ?? ''),
    );
  }
}

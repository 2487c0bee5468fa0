import { elementOf, type Ref } from '../refs.js';
import { selectAll } from './selectors.js';
import { descendants } from './tree.js';

export const frameApi = {
  /** Where each comes in this document. */
  positions(elements: (Ref | Element)[]): number[] {
    const places = new Map(descendants(document).map((element, index) => [element, index]));
    return elements.map((each) => places.get(typeof each === 'string' ? elementOf(each) : each) ?? -1);
  },
  /** A frame that waits to be scrolled to is part of the page too. */
  loadLazyFrames(): void {
    for (const frame of selectAll(document, 'iframe[loading=lazy i]'))
      if (frame.checkVisibility()) frame.setAttribute('loading', 'eager');
  },
};

// What the page has marked as an alert or an error since an action.

import { collapseSpaces } from '../../core/text.js';
import { changeOf } from '../activity/changes.js';
import { closestMatch, encloses, selectAll } from '../dom/tree.js';
import { isVisible } from '../visibility/visibility.js';

const ALERT =
  '[role=alert], [role=alertdialog], [class*=error i]:not([class*=boundary i]), [class*=danger i], [class*=toast i]';
/** Highlighted code and formulas have such classes too. */
const QUOTED = 'pre, code, [class*=katex]';

export interface Alert {
  text: string;
  at: number;
}

/** `bubbles` are the answer's. An element around them is the conversation, and no message about it. */
export function alertsSince(since: number, bubbles: Element[]): Alert[] {
  const answer = collapseSpaces(bubbles.map(({ textContent }) => textContent).join(' '));
  return selectAll(document, ALERT).flatMap((element) => {
    const isAround = bubbles.some((bubble) => element !== bubble && encloses(element, bubble));
    if (isAround || closestMatch(element, QUOTED) || !isVisible(element)) return [];
    const { text, age, changedAt } = changeOf(element, since);
    // A live region may repeat the answer for screen readers.
    const isEcho =
      !bubbles.some((bubble) => encloses(bubble, element)) && answer.includes(collapseSpaces(text));
    return age === 'old' || age === 'copy' || isEcho ? [] : { text: collapseSpaces(text), at: changedAt };
  });
}

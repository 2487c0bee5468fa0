// Tells a page's data (rows, cards) from its status messages.
import { collapseSpaces } from '../../core/text.js';
import { lineage, parentOf, textNodesUnder } from './tree.js';

const RECORD = 'tr, [role=row], li, [role=listitem], dl, article';
const MOST_LEVELS = 5;

const textOf = (element: Element) => collapseSpaces(element.textContent);

/** A card is known by another of its kind beside it. */
export function isRepeated(element: Element): boolean {
  const { tagName, className, childElementCount, previousElementSibling, nextElementSibling } = element;
  return [previousElementSibling, nextElementSibling].some(
    (other) =>
      other?.tagName === tagName &&
      className !== '' &&
      other.className === className &&
      other.childElementCount === childElementCount,
  );
}

/** Whether it is one value among others of a row, a list item or a card, or the value of a label. */
export function isInRecord(element: Element): boolean {
  const own = textOf(element);
  return [...lineage(element)].slice(0, MOST_LEVELS).some((holder) => {
    const whole = textOf(holder);
    if (whole === own) return holder.matches('li') && holder.parentElement?.childElementCount !== 1;
    return holder.matches(RECORD) || isRepeated(holder) || (holder.matches('p') && /[:：]/.test(whole));
  });
}

/** Whether these words stand on the page only as data. */
export function isOnlyInRecords(words: string): boolean {
  const holders = textNodesUnder(document.body ?? document).flatMap((node) =>
    collapseSpaces(node.data).includes(words) ? (parentOf(node) ?? []) : [],
  );
  return holders.length > 0 && holders.every(isInRecord);
}

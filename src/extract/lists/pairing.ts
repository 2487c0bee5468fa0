// Which of the rows that are drawn now were there at the last look. Content alone cannot tell, since
// two rows may be identical, and neither can the element, since pages fill one with row after row.

export interface Comparable {
  ref: string;
  /** What is extracted from it, and all that it shows. */
  values: string;
  text: string;
  along: number;
  across: number;
  size: number;
  isPinned: boolean;
}

/** For each row that is drawn now, its index at the last look. Undefined for a new one. */
export type Pairing = (number | undefined)[];

export const isAlike = (a: Comparable, b?: Comparable) => a.values === b?.values && a.text === b.text;
export const isInPlace = (a: Comparable, b?: Comparable) => Math.abs(a.along - (b?.along ?? Number.NaN)) < 2;

export function most<T>(items: T[], test: (item: T, index: number) => boolean): boolean {
  return items.filter(test).length > items.length / 2;
}

export function byElement(before: Comparable[], now: Comparable[]): Pairing {
  const indexes = new Map(before.map(({ ref }, index) => [ref, index]));
  return now.map(({ ref }) => indexes.get(ref));
}

/** After "load more". Undefined when the list has not grown out of the rows that were there. */
export function pairGrown(before: Comparable[], now: Comparable[]): Pairing | undefined {
  const pairing = byElement(before, now);
  const kept = now.flatMap((row, index) =>
    pairing[index] === undefined ? [] : { row, was: before[pairing[index]] },
  );
  if (kept.length < now.length && most(kept, ({ row, was }) => row.values === was?.values)) return pairing;

  // The page may draw the whole list again, with the new rows at either end.
  const added = now.length - before.length;
  const shift = [0, added].find(
    (by) => added > 0 && most(before, (row, index) => row.values === now[index + by]?.values),
  );
  if (shift === undefined) return undefined;
  return now.map((_, index) => (index >= shift && index - shift < before.length ? index - shift : undefined));
}

/** After a scroll, with both in the order in which they lie. Undefined when rows between them may have been missed. */
export function pairScrolled(before: Comparable[], now: Comparable[]): Pairing | undefined {
  const pairing = byElement(before, now);
  const hasStayed = (row: Comparable, index: number) => {
    const was = before[pairing[index] ?? -1];
    return isAlike(row, was) && (row.isPinned || isInPlace(row, was));
  };
  const stayed = new Set(now.flatMap((row, index) => (hasStayed(row, index) ? pairing[index] : [])));
  const [left, moved] = [
    before.filter((_, index) => !stayed.has(index)),
    now.filter((row, index) => !hasStayed(row, index)),
  ];
  const [first] = moved;
  const last = before.findLast(({ isPinned }) => !isPinned);
  if (!first || !last) return pairing.map((was) => (stayed.has(was) ? was : undefined));

  const isNearer = (row: Comparable) => (a: Comparable, b: Comparable) =>
    Math.abs(a.along - row.along) - Math.abs(b.along - row.along) ||
    Math.abs(a.across - row.across) - Math.abs(b.across - row.across);
  const isLastKept = stayed.has(before.indexOf(last));
  // Rows that are measured late shift the others, so a run of like rows counts for more than a place.
  const [start] = left
    .filter(
      (_, from) =>
        !isLastKept &&
        left.slice(from, from + moved.length).every((row, index) => isAlike(row, moved[index])),
    )
    .sort(isNearer(first));
  const partners = start
    ? left.slice(left.indexOf(start))
    : moved.map(
        (row) => left.filter((was) => Math.abs(was.along - row.along) < row.size / 2).sort(isNearer(row))[0],
      );

  const touches = first.along < last.along + last.size + first.size / 2 && first.along > last.along;
  if (left.length > 0 && !isLastKept && !touches && !partners.some(Boolean)) return undefined;
  return now.map((row, index) => {
    const partner = partners[moved.indexOf(row)];
    return partner ? before.indexOf(partner) : hasStayed(row, index) ? pairing[index] : undefined;
  });
}

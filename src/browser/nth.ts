/** The one item that `nth` names, if there is one; every item when there is no `nth`. */
export function keepNth<T>(items: T[], nth?: number): T[] {
  return nth === undefined
    ? items
    : items.slice(nth, nth + 1 || undefined).slice(0, nth < -items.length ? 0 : 1);
}

// Follows the rows of a list that only grows at its end, so that those which have not changed are not read again.

import type { TargetEntry } from '../../core/target.js';
import { closest, parentOf } from '../dom/tree.js';
import { matchContainer, matchEntry } from '../targets/match.js';
import { isVisible } from '../visibility/visibility.js';

export class RowWatch {
  private readonly rows: Element[] = [];
  private readonly indexes = new Map<Element, number>();
  private firstChanged = Infinity;
  private readonly observer = new MutationObserver((records) => this.note(records));

  /** `key` tells one reading of a list from another. */
  constructor(readonly key: string) {
    this.observer.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
  }

  /** The rows from the index `from` on have just been read. */
  noteRead(from: number, rows: Element[]): void {
    for (const row of this.rows.splice(from)) this.indexes.delete(row);
    for (const row of rows) this.indexes.set(row, this.rows.push(row) - 1);
    this.firstChanged = Infinity;
  }

  /** The rows that match now, and how many at their start are the same elements with nothing changed in them. */
  compare(entry: TargetEntry): { rows: Element[]; unchanged: number } {
    this.note(this.observer.takeRecords());
    const rows = this.matches(entry);
    const firstOther = this.rows.findIndex((row, index) => row !== rows[index]);
    return { rows, unchanged: Math.min(this.firstChanged, firstOther < 0 ? this.rows.length : firstOther) };
  }

  stop(): void {
    this.observer.disconnect();
  }

  /** Whether a row can be seen is slow to work out, so a plain selector's known rows are not asked again. */
  private matches(entry: TargetEntry): Element[] {
    const isPlaced = this.rows[0]?.closest('[aria-rowindex]');
    if (entry.by !== 'css' || entry.has !== undefined || isPlaced) return matchEntry(entry, 'read').elements;
    const scopes = entry.within ? matchContainer(entry.within).elements : [document];
    const selected = new Set(scopes.flatMap((scope) => [...scope.querySelectorAll(entry.value)]));
    return [...selected].filter((row) => (this.indexes.has(row) ? row.checkVisibility() : isVisible(row)));
  }

  private note(records: MutationRecord[]): void {
    for (const { target } of records) {
      const row = closest(target instanceof Element ? target : parentOf(target), (box) =>
        this.indexes.has(box),
      );
      this.firstChanged = Math.min(this.firstChanged, (row && this.indexes.get(row)) ?? Infinity);
    }
  }
}

import type { Frame } from 'playwright';
import { retryIfGone, unlessGone } from '../../browser/page/errors.js';
import { callFrame } from '../../browser/page/injected-script.js';
import { TaskError } from '../../core/errors.js';
import type { ScrollPlace, ScrollWay } from '../../injected/reading/list.js';
import type { Row } from './drawn-rows.js';
import { factsAbout, type ListReader, outlineIn } from './list-reader.js';

const moves = ({ isPinned }: Row) => !isPinned;

/** In the order in which they lie: a pool of recycled rows keeps none in the document. */
const byPlace = (a: Row, b: Row) => Math.round(a.along - b.along) || a.across - b.across;

/** Moves through a list so that each view of it overlaps the one before. */
export class Scroller {
  private isVirtual = false;
  private mayLeap = true;
  private firstPlace?: ScrollPlace;
  private place?: ScrollPlace;

  constructor(readonly reader: ListReader) {}

  /** The list kept room for all of its rows from the start, so it has never been busy adding some. */
  get hasFixedLength(): boolean {
    return this.isVirtual && this.place?.whole === this.firstPlace?.whole;
  }

  private get hasUsedSocket(): boolean {
    return this.reader.tab.requests.log.entries.some(({ kind }) => kind === 'socket');
  }

  /** The list itself says that this is its last row, and any work that could prove it wrong would be seen. */
  async endsAsStated(): Promise<boolean> {
    const { tab, collection, deadline } = this.reader;
    if (!this.hasFixedLength || this.hasUsedSocket || tab.settler.hasHelpers) return false;
    return this.withRows(collection.view, (frame, refs) => callFrame(frame, deadline, 'endsAsStated', refs));
  }

  /** Finds out from the first view whether the list draws only the rows near those in sight. */
  async learnKind(): Promise<void> {
    const { collection, deadline } = this.reader;
    const elements = collection.view.map(({ element }) => element);
    this.isVirtual = (await unlessGone(factsAbout(elements, deadline)))?.isVirtual === true;
  }

  async look(how?: { isWhole: boolean }): Promise<Row[]> {
    const { reader } = this;
    do {
      const rows = await reader.look(how);
      if (rows.length > 0) return rows.sort(byPlace);
      await reader.requests.requireNoFailure(reader.deadline, true);
    } while (await reader.deadline.poll());
    throw new TaskError('LIST_INCOMPLETE', `No rows were drawn within ${reader.deadline} of scrolling.`);
  }

  /** Scrolls on from the rows that were last taken, and looks. */
  async advance(): Promise<{ hasMoved: boolean; view: Row[] }> {
    const before = this.reader.collection.view;
    const leap = this.leapFrom(before);
    if (!leap) return { hasMoved: (await this.scroll(before, 'on')).hasMoved, view: await this.look() };

    const { hasMoved, offset, view: length, isAtEnd } = await this.scroll(before, { offset: leap.to });
    const view = await this.look();
    const drawn = view.filter(moves);
    const overlaps = drawn.some(({ along }) => along <= leap.anchor);
    // A list whose end was leapt over would never be asked for more.
    const fillsView = drawn.some(({ along, size }) => along + size >= offset + length / (isAtEnd ? 2 : 1));
    if (overlaps && fillsView) return { hasMoved, view };
    this.mayLeap = false;
    await this.scroll(view, { offset: leap.from });
    await this.look();
    return this.advance();
  }

  /**
   * A grid also draws rows before those in sight. The last row that was read can then go out of sight,
   * and still join the two views.
   */
  private leapFrom(rows: Row[]): { from: number; to: number; anchor: number } | undefined {
    const [first, last] = [rows.find(moves), rows.findLast(moves)];
    if (!this.isVirtual || !this.mayLeap || !this.place || this.place.isAtEnd || !first || !last)
      return undefined;
    const { offset, view } = this.place;
    const spare = Math.min(offset - first.along, view) - 2 * last.size;
    return spare > 0 ? { from: offset, to: last.along + spare, anchor: last.along } : undefined;
  }

  async scroll(view: Row[], way: Exclude<ScrollWay, { row: number }> | 'on') {
    const { reader } = this;
    // A timer may be the time limit of a socket's reply, which cannot be seen from the page.
    const runsTimers = this.isVirtual && !this.hasUsedSocket;
    const place = await this.withRows(view, (frame, refs, last) => {
      reader.tab.beginAction(frame);
      // Rows that came since the last look must not be scrolled past.
      const to = way === 'on' ? { row: (reader.collection.view.findLast(moves) ?? last).along } : way;
      return callFrame(frame, reader.deadline, 'scrollRows', refs, to, runsTimers);
    });
    if (place.isDrawn) reader.tab.settler.noteDrawn();
    this.firstPlace ??= place;
    this.place = place;
    return place;
  }

  async isAtEnd(): Promise<boolean> {
    const { collection, deadline } = this.reader;
    const place = await this.withRows(collection.view, (frame, refs) =>
      callFrame(frame, deadline, 'scrollPlace', refs),
    );
    return place.isAtEnd;
  }

  /** Rows that the page has drawn again since the look are looked at again. */
  private withRows<T>(
    view: Row[],
    call: (frame: Frame, refs: string[], last: Row) => Promise<T>,
  ): Promise<T> {
    let tries = 0;
    return retryIfGone(this.reader.deadline, async () => {
      const rows = tries++ === 0 ? view : await this.look();
      const last = (rows.findLast(moves) ?? rows[0]) as Row;
      const { frame } = last.element;
      const elements = rows.map(({ element }) => element);
      return call(frame, outlineIn(frame, elements), last);
    });
  }
}

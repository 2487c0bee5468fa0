import type { Frame } from 'playwright';
import type { PageElement } from '../../browser/page/element.js';
import { callFrame } from '../../browser/page/injected-script.js';
import type { Tab } from '../../browser/tabs/tab.js';
import { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { ListField } from '../../core/field.js';
import type { ListFacts } from '../../injected/reading/list.js';
import { loadLazyImages } from '../lazy-images.js';
import { settle } from '../settle.js';
import { DrawnRows, type Row } from './drawn-rows.js';
import { ListRequests } from './list-requests.js';
import type { Pairing } from './pairing.js';

/** One pass through a list. Each page or scroll has the step's whole timeout. */
export class ListReader {
  readonly collection = new Collection();
  readonly requests: ListRequests;
  deadline: Deadline;
  private readonly drawn: DrawnRows;

  constructor(
    readonly tab: Tab,
    private readonly field: ListField,
    { ms, signal }: Deadline,
  ) {
    this.requests = new ListRequests(tab);
    this.drawn = new DrawnRows(tab, field);
    this.deadline = new Deadline(ms, signal);
  }

  /** A pass of its own through the page that is showing. */
  throughPage(): ListReader {
    const left = Number(this.field.max ?? Infinity) - this.collection.records.length;
    return new ListReader(this.tab, { ...this.field, next: 'scroll', max: String(left) }, this.deadline);
  }

  /** All that was read, with each frozen row in its place. */
  get records(): Row[] {
    const { records } = this.collection;
    const missing = this.drawn.frozen.filter(({ number }) => !records.some((row) => row.number === number));
    if (missing.length === 0) return records;
    if (Array.isArray(this.field.next))
      throw new TaskError('LIST_INCOMPLETE', 'Its frozen rows cannot be put in their place on each page.');
    return [...records, ...missing].sort((a, b) => a.number - b.number);
  }

  get isFull(): boolean {
    return this.isEnough(this.collection.records);
  }

  isEnough(rows: Row[]): boolean {
    return rows.length >= Number(this.field.max ?? Infinity);
  }

  async beginRound(): Promise<void> {
    this.deadline = this.deadline.renewed();
    await this.requests.beginRound(this.deadline);
  }

  /** Whether some rows were not read again at the last look, so that a whole look is still owed. */
  get hasKeptRows(): boolean {
    return this.drawn.hasKept;
  }

  /** The rows on the settled page, once a fast timer or a socket has stopped adding to them. */
  async look(how?: { isWhole: boolean }): Promise<Row[]> {
    const { tab, field, drawn, deadline } = this;
    await settle(tab, deadline, { scrolling: field.next === 'scroll' });
    let rows = await drawn.read(deadline, how);
    while (tab.settler.tick > 0 && deadline.left > 0) {
      await tab.settler.waitForTick(deadline);
      const count = rows.length;
      rows = await drawn.read(deadline, how);
      if (rows.length <= count) break;
    }
    if (!(await loadLazyImages(tab, [field], deadline))) return rows;
    this.deadline = deadline.renewed();
    await settle(tab, this.deadline, { scrolling: true });
    return drawn.read(this.deadline, { isWhole: true });
  }

  /** Whether any of the rows were new. */
  async take(view: Row[], pairing: Pairing): Promise<boolean> {
    const added = this.collection.take(view, pairing);
    await this.requests.noteRows(added, this.deadline);
    return added.length > 0;
  }
}

/** All the rows so far, each as it was last seen. */
class Collection {
  readonly rows: Row[] = [];
  /** The rows that were drawn at the last look, and their places in `rows`. */
  view: Row[] = [];
  private places: number[] = [];

  get records(): Row[] {
    return this.rows.filter(({ isRecord }) => isRecord);
  }

  /** Adds a page that was read by scrolling, and is now at its end. */
  append(page: Collection): void {
    this.places = page.places.map((place) => place + this.rows.length);
    for (const row of page.rows) this.rows.push(row);
    this.view = page.view;
  }

  /** Gives the rows that were new. */
  take(view: Row[], pairing: Pairing): Row[] {
    const count = this.rows.length;
    this.places = view.map((row, index) => {
      const place = this.places[pairing[index] ?? -1] ?? this.rows.length;
      this.rows[place] = row;
      return place;
    });
    this.view = view;
    return this.rows.slice(count);
  }
}

/** The first, middle and last of a frame's rows, which are enough to tell how the list lies and scrolls. */
export function outlineIn(frame: Frame, elements: PageElement[]): string[] {
  const own = elements.filter((each) => each.frame === frame);
  return [...new Set([0, own.length >> 1, own.length - 1])].flatMap((index) => own[index]?.ref ?? []);
}

/** With `asTable`, the one element is the table. */
export async function factsAbout(
  elements: PageElement[],
  deadline: Deadline,
  asTable = false,
): Promise<ListFacts> {
  const frame = elements[0]?.frame;
  return frame
    ? callFrame(frame, deadline, 'listFacts', outlineIn(frame, elements), asTable)
    : { isVirtual: false, isNotice: false };
}

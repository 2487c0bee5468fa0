import type { PageElement } from '../../browser/page/element.js';
import { retryIfGone } from '../../browser/page/errors.js';
import { callFrame } from '../../browser/page/injected-script.js';
import { query } from '../../browser/queries/query.js';
import type { Tab } from '../../browser/tabs/tab.js';
import { Deadline } from '../../core/deadline.js';
import type { ListField } from '../../core/field.js';
import { isBlank } from '../../core/text.js';
import { vocabulary } from '../../core/words/index.js';
import type { ListFacts, RawRow } from '../../injected/reading/list.js';
import type { RawRecord, RawValue } from '../../injected/reading/read.js';
import { settle } from '../settle.js';
import { ListRequests } from './list-requests.js';
import type { Comparable, Pairing } from './pairing.js';

/** One pass through a list. Each page or scroll has the step's whole timeout. */
export class ListReader {
  readonly collection = new Collection();
  readonly requests: ListRequests;
  deadline: Deadline;

  constructor(
    readonly tab: Tab,
    private readonly field: ListField,
    { ms, signal }: Deadline,
  ) {
    this.requests = new ListRequests(tab);
    this.deadline = new Deadline(ms, signal);
  }

  /** A pass of its own through the page that is showing. */
  throughPage(): ListReader {
    const left = Number(this.field.max ?? Infinity) - this.collection.records.length;
    return new ListReader(this.tab, { ...this.field, next: 'scroll', max: String(left) }, this.deadline);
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

  /** The rows on the settled page, once a fast timer or a socket has stopped adding to them. */
  async look(): Promise<Row[]> {
    const { tab, field, deadline } = this;
    await settle(tab, deadline, { scrolling: field.next === 'scroll' });
    let rows = await readRows(tab, field, deadline);
    while (tab.settler.tick > 0 && deadline.left > 0) {
      await deadline.sleep(tab.settler.tick);
      const count = rows.length;
      rows = await readRows(tab, field, deadline);
      if (rows.length <= count) break;
    }
    return rows;
  }

  /** Whether any of the rows were new. */
  async take(view: Row[], pairing: Pairing): Promise<boolean> {
    const added = this.collection.take(view, pairing);
    await this.requests.noteRows(added, this.deadline);
    return added.length > 0;
  }
}

export interface Row extends RawRow, Comparable {
  element: PageElement;
  page: { url: string; title: string };
  /** False for a table's row that is only a title, or a further part of another. */
  isRecord: boolean;
}

const PLACEHOLDER = new RegExp(String.raw`^${vocabulary.pattern('loadingRow')}?[\s.…]*$`, 'i');

function textsIn(record: RawRecord): string[] {
  return Object.values(record).flatMap(({ items }) =>
    items.flatMap((item) => {
      if (typeof item.language !== 'string') return textsIn(item as RawRecord);
      const { text, table } = item as RawValue;
      return table?.body.flat() ?? text ?? '';
    }),
  );
}

/** The rows that are drawn now. Spacers and placeholders are not rows. */
function readRows(tab: Tab, field: ListField, deadline: Deadline): Promise<Row[]> {
  const isOfTable = Object.values(field.fields).some((each) => 'header' in each && each.header);
  return retryIfGone(deadline, async () => {
    const elements = (await query(tab, field.each, 'read', deadline))[0]?.elements ?? [];
    const page = { url: tab.page.url(), title: await tab.call(deadline, 'title') };
    const rows: Row[] = [];
    for (const frame of new Set(elements.map((element) => element.frame))) {
      const own = elements.filter((element) => element.frame === frame);
      const refs = own.map(({ ref }) => ref);
      const raws = await callFrame(frame, deadline, 'readRows', refs, field);
      for (const [index, element] of own.entries()) {
        const raw = raws[index] as RawRow;
        const texts = textsIn(raw.record);
        const isEmpty =
          PLACEHOLDER.test(raw.text) && texts.every((text) => isBlank(text) || text === raw.text);
        const isRecord = !isOfTable || texts.length > 0;
        if (!isEmpty && !raw.isNotice)
          rows.push({ ...raw, element, page, isRecord, ref: element.ref, values: JSON.stringify(texts) });
      }
    }
    return rows;
  });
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

/** With `asTable`, the one element is the table. */
export async function factsAbout(
  elements: PageElement[],
  deadline: Deadline,
  asTable = false,
): Promise<ListFacts> {
  const frame = elements[0]?.frame;
  const refs = elements.flatMap((each) => (each.frame === frame ? each.ref : []));
  return frame
    ? callFrame(frame, deadline, 'listFacts', refs, asTable)
    : { isVirtual: false, isNotice: false };
}

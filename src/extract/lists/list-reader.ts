import type { Tab } from '../../browser/tabs/tab.js';
import { Deadline } from '../../core/deadline.js';
import type { ListField } from '../../core/field.js';
import { settle } from '../settle.js';
import { Loading } from './loading.js';
import type { Pairing } from './pairing.js';
import { Collection, type Row, readRows } from './rows.js';

/** One pass through a list. Each page or scroll has the step's whole timeout. */
export class ListReader {
  readonly collection = new Collection();
  readonly loading: Loading;
  deadline: Deadline;

  constructor(
    readonly tab: Tab,
    private readonly field: ListField,
    { ms, signal }: Deadline,
  ) {
    this.loading = new Loading(tab);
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
    await this.loading.beginRound(this.deadline);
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
    await this.loading.noteRows(added, this.deadline);
    return added.length > 0;
  }
}

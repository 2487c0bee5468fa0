import { randomUUID } from 'node:crypto';
import { PageElement } from '../../browser/page/element.js';
import { retryIfGone, unlessGone } from '../../browser/page/errors.js';
import { callFrame } from '../../browser/page/injected-script.js';
import { query } from '../../browser/queries/query.js';
import { MOST_READ_AT_ONCE, readInParts } from '../../browser/queries/read.js';
import type { Tab } from '../../browser/tabs/tab.js';
import type { Deadline } from '../../core/deadline.js';
import type { ListField } from '../../core/field.js';
import { isBlank } from '../../core/text.js';
import { vocabulary } from '../../core/words/index.js';
import type { RawRow } from '../../injected/reading/list.js';
import type { RawRecord, RawValue } from '../../injected/reading/read.js';
import { type Comparable, isAlike, isInPlace } from './pairing.js';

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

/** A match of the list's target. Spacers and placeholders are not rows. */
type Match = Row & { isRow: boolean };

/**
 * Reads the rows that are drawn now. Once the list has grown at its end, a look reads only the last two batches
 * and what the page has changed. Not every change can be noticed, so a list must end with a whole look.
 */
export class DrawnRows {
  /** Whether the last look kept rows from earlier ones. */
  hasKept = false;
  private matches: Match[] = [];
  /** How many matches there were before the latest batch was added. */
  private older = 0;
  private readonly watchKey = randomUUID();

  constructor(
    private readonly tab: Tab,
    private readonly field: ListField,
  ) {}

  /** The rows that the grid keeps in sight, as they were at the last look. They take no part in scrolling. */
  get frozen(): Row[] {
    return this.matches.filter(({ isFrozen, isRecord }) => isFrozen && isRecord);
  }

  async read(deadline: Deadline, { isWhole = false } = {}): Promise<Row[]> {
    const updated = isWhole || this.older === 0 ? undefined : await unlessGone(this.readLast(deadline));
    this.hasKept = updated !== undefined;
    const matches = updated ?? (await retryIfGone(deadline, () => this.readAll(deadline)));
    this.older = this.olderAmong(matches.map(({ element }) => element));
    this.matches = matches;
    return matches.filter(({ isRow }) => isRow);
  }

  /** Zero unless the list has only grown at its end, in one frame, and the page can match its target alone. */
  private olderAmong(elements: PageElement[]): number {
    const { matches, field } = this;
    const [entry, fallback] = field.each;
    const isSimple = entry?.nth === undefined && !JSON.stringify(entry).includes('"matches":') && !fallback;
    const isInOneFrame = elements.every(({ frame }) => frame === elements[0]?.frame);
    // The last few may be placeholders, or a control that moves on.
    const firstOther = matches.findIndex(({ ref }, index) => ref !== elements[index]?.ref);
    const same = firstOther < 0 ? matches.length : firstOther;
    if (!isSimple || !isInOneFrame || same <= matches.length / 2) return 0;
    return elements.length > matches.length ? same : Math.min(same, this.older);
  }

  private async readAll(deadline: Deadline): Promise<Match[]> {
    const { tab, field } = this;
    const [found, page] = await Promise.all([query(tab, field.each, 'read', deadline), this.page(deadline)]);
    const elements = found[0]?.elements ?? [];
    const watchKey = this.olderAmong(elements) > 0 ? this.watchKey : undefined;
    const matches: Match[] = [];
    for (const frame of new Set(elements.map((element) => element.frame))) {
      const own = elements.filter((element) => element.frame === frame);
      const refs = own.map(({ ref }) => ref);
      const raws = await readInParts(refs.length, (from, to) =>
        callFrame(frame, deadline, 'readRows', refs, field, from, to, watchKey),
      );
      for (const [index, element] of own.entries())
        matches.push(this.matchOf(raws[index] as RawRow, element, page));
    }
    return matches;
  }

  /** Undefined when the earlier rows may have moved or changed. */
  private async readLast(deadline: Deadline): Promise<Match[] | undefined> {
    const { frame } = (this.matches[0] as Match).element;
    const [last, page] = await Promise.all([
      callFrame(frame, deadline, 'readLastRows', this.watchKey, this.field, this.older, MOST_READ_AT_ONCE),
      this.page(deadline),
    ]);
    if (!last) return undefined;
    const read = last.refs.map((ref, index) =>
      this.matchOf(last.raws[index] as RawRow, new PageElement(frame, ref), page),
    );
    const [now, was] = [read[0] as Match, this.matches[last.from]];
    return isAlike(now, was) && isInPlace(now, was)
      ? this.matches.slice(0, last.from).concat(read)
      : undefined;
  }

  private async page(deadline: Deadline): Promise<Row['page']> {
    const title = await this.tab.call(deadline, 'title');
    return { url: this.tab.page.url(), title };
  }

  private matchOf(raw: RawRow, element: PageElement, page: Row['page']): Match {
    const isOfTable = Object.values(this.field.fields).some((each) => 'header' in each && each.header);
    const texts = textsIn(raw.record);
    const isEmpty = PLACEHOLDER.test(raw.text) && texts.every((text) => isBlank(text) || text === raw.text);
    const [isRow, isRecord] = [!isEmpty && !raw.isNotice && !raw.isCopy, !isOfTable || texts.length > 0];
    return { ...raw, element, page, isRow, isRecord, ref: element.ref, values: JSON.stringify(texts) };
  }
}

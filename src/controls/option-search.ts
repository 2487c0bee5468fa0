// Brings an option of an open list into reach: by looking, by typing into its search field, by scrolling.
import { unlessGone } from '../browser/page/errors.js';
import { TaskError } from '../core/errors.js';
import { nameKey } from '../core/text.js';
import type { List, Offer } from '../injected/widgets/list.js';
import { optionsNamed, singleOption } from './options.js';
import { typeKeys } from './text.js';
import type { Widget } from './widget.js';

export const NO_LIST: List = { offers: [], isMultiple: false };

/** "Oslo" may mean "Oslo, Norway" or "Oslo (OSL)". "Guinea" does not mean "Guinea-Bissau". */
function startsWith({ label, title }: Offer, wanted: string): boolean {
  return [title, label.split(/[,(（，|·]| [-–—] /)[0] ?? ''].some(
    (each) => nameKey(each) === nameKey(wanted),
  );
}

/** The last letter is held back at first: a field that then shows the whole label got it from the list. */
function queriesFor(wanted: string): string[] {
  const letters = [...wanted];
  const [head = ''] = wanted.split(/[,(]/);
  return [
    ...new Set([letters.length > 3 ? letters.slice(0, -1).join('') : wanted, wanted, head.trim()]),
  ].filter(Boolean);
}

export class OptionSearch {
  /** What was last typed into the search field. */
  typed?: string;
  /** Every option met on the way, by label and value. */
  readonly seen = new Map<string, Offer>();

  constructor(private readonly widget: Widget) {}

  async find(wanted: string): Promise<Offer> {
    const { widget } = this;
    const { deadline } = widget.context;
    const queries = queriesFor(wanted);
    let isRewound = false;
    let isMoving: boolean;
    let found: Offer[];
    do {
      const { offers, search } = (await widget.ask('readList')) ?? NO_LIST;
      for (const offer of offers) this.seen.set(`${offer.label}\n${offer.value}`, offer);
      found = optionsNamed(offers, wanted);
      if (found.length > 0) break;

      const near = [...this.seen.values()].filter((offer) => startsWith(offer, wanted));
      const query = search && (near.length === 0 || this.typed === undefined) ? queries.shift() : undefined;
      if (search && query) {
        this.typed = query;
        await unlessGone(typeKeys(widget.part(search), query, widget.context));
        await widget.settle();
        isMoving = true;
        continue;
      }
      isMoving = (await widget.ask('scrollList', isRewound ? 'next' : 'top')) === true || !isRewound;
      isRewound = true;
      // Only now is it known that nothing has the exact name.
      if (!isMoving && near.length > 0) return this.find(this.only(near, wanted).label);
    } while (isMoving ? deadline.left > 0 : await deadline.poll());
    return this.only(found, wanted);
  }

  private only(found: Offer[], wanted: string): Offer {
    const option = singleOption(found, wanted, [...this.seen.values()]);
    if (option instanceof TaskError) throw option;
    return option;
  }
}

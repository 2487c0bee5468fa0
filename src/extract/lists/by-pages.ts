import type { PageElement } from '../../browser/page/element.js';
import { retryIfGone } from '../../browser/page/errors.js';
import { clickOn } from '../../controls/click.js';
import { TaskError } from '../../core/errors.js';
import { linkKindOf } from '../../core/paging/address.js';
import type { Progress } from '../../core/paging/pager.js';
import { describeTarget, type Target } from '../../core/target.js';
import { quoted } from '../../core/text.js';
import { fallbackNote, findNow } from '../../locate/find-element.js';
import { explainNotFound } from '../../locate/not-found.js';
import type { StepContext } from '../../steps/context.js';
import { collectByScrolling } from './by-scrolling.js';
import type { ListReader, Row } from './list-reader.js';
import { factsAbout } from './list-reader.js';
import { most, pairGrown } from './pairing.js';

/** A site may answer every page number past the last with the last page. */
const MAX_REPEATS = 2;

const contentOf = (rows: Row[]) => JSON.stringify(rows.map(({ values, text }) => [values, text]));
const incomplete = (why: string) => new TaskError('LIST_INCOMPLETE', why);

/** Follows a "next" or "load more" control until it is gone or disabled. */
export class Paginator {
  private readonly name: string;
  private readonly pages = new Set<string>();
  private repeats = 0;
  private wasLink = false;
  private hasGrown = false;
  private outcome: Progress['next'] = 'missed';

  constructor(
    private readonly reader: ListReader,
    private readonly target: Target,
    private readonly context: StepContext,
  ) {
    this.name = quoted(describeTarget(target));
  }

  /** Returns whether the control was found and used. */
  async collect(): Promise<Progress['next']> {
    const { reader } = this;
    await this.takePage(await reader.look());
    let foundNothing = false;
    for (let clicks = 0; !reader.isFull && !foundNothing; clicks++) {
      await reader.beginRound();
      if (!(await this.findNext())) {
        await reader.requests.waitForIdle(reader.deadline);
        await this.takeGrowth(await reader.look());
      }
      const numbers = await this.pageNumbers();
      if (!(await this.clickNext())) {
        if (clicks === 0)
          this.context.report.note(`${this.name} was missing or disabled, so one page was read.`);
        break;
      }
      foundNothing = !(await this.takeNext(numbers));
    }
    if (reader.isFull && this.repeats > 0) throw this.repeating();
    await reader.requests.requireNoFailure(reader.deadline, foundNothing);
    return this.outcome;
  }

  /** Whether the control leads to another page of this list, and not to another chapter. */
  async leadsOn(): Promise<boolean> {
    const next = await this.findNext();
    return next !== undefined && !/here|elsewhere/.test(linkKindOf(next.href, next.element.frame.url()));
  }

  /** Undefined when it is gone or disabled. */
  private findNext(): Promise<{ element: PageElement; href?: string } | undefined> {
    const { tab, deadline } = this.reader;
    const search = { tab, target: this.target, intent: 'click', deadline, many: true } as const;
    return retryIfGone(deadline, async () => {
      const look = await findNow(search);
      if (!look.found) return undefined;
      if (this.outcome === 'missed') this.outcome = 'unused';
      const { elements } = look.found;
      const states = await Promise.all(elements.map((element) => element.call(deadline, 'pagerState')));
      // A pager may stand both above and below its list.
      if (elements.length > 2 || new Set(states.map((state) => JSON.stringify(state))).size > 1)
        throw await explainNotFound(search, look);
      const note = fallbackNote(this.target, look.found);
      if (note) this.context.noteFallback(note);
      const href = states[0]?.href;
      return states[0]?.isDisabled || (this.wasLink && href === undefined)
        ? undefined
        : { element: elements[0], href };
    });
  }

  private clickNext(): Promise<boolean> {
    const { tab, deadline } = this.reader;
    return retryIfGone(deadline, async () => {
      const next = await this.findNext();
      if (!next) return false;
      this.wasLink = next.href !== undefined;
      tab.beginAction(next.element.frame);
      await clickOn(next.element, deadline);
      this.outcome = 'followed';
      return true;
    });
  }

  /** False when the control went away and brought nothing, as after a last batch that was empty. */
  private async takeNext(numbers: string): Promise<boolean> {
    const { reader } = this;
    const before = reader.collection.view;
    let hasWaited = false;
    for (;;) {
      const view = await reader.look();
      if (await this.takeGrowth(view)) return true;
      const refs = new Map(before.map(({ ref, values }) => [ref, values]));
      const isLookAlike = most(
        view,
        ({ values, ref }, index) => values === before[index]?.values || values === refs.get(ref),
      );
      if (view.length > 0 && !isLookAlike) return this.takePage(view);
      if (hasWaited) {
        await reader.requests.requireNoFailure(reader.deadline, true);
        if (view.length > 0 && (await this.isAnotherPage(view, numbers))) return this.takePage(view);
        const mayBeEmpty = this.hasGrown || (this.pages.size === 1 && (await this.pageNumbers()) === numbers);
        if (view.length > 0 && mayBeEmpty && (await this.hasRunOut())) return false;
        if (!(await reader.deadline.poll())) break;
      } else await reader.requests.waitForIdle(reader.deadline);
      hasWaited = true;
    }
    throw incomplete(`${this.name} was clicked, but no new rows came within ${reader.deadline}.`);
  }

  /** A control is also disabled or hidden while it loads, so that alone does not show that nothing is left. */
  private async hasRunOut(): Promise<boolean> {
    const { tab, requests, deadline } = this.reader;
    if (await this.findNext()) return false;
    const { wasAnswered, hasTimer } = await requests.sinceRound(deadline);
    const { found } = await findNow({ tab, target: this.target, intent: 'click', deadline, many: true });
    return wasAnswered || (!found && !hasTimer);
  }

  /** Rows like the last page's may be that page drawn again. */
  private async isAnotherPage(view: Row[], numbers: string): Promise<boolean> {
    const before = this.reader.collection.view;
    if (this.hasGrown) return false;
    if (most(view, ({ text }, index) => text !== before[index]?.text)) return true;
    const isRedrawn = contentOf(view) !== contentOf(before) || view[0]?.ref !== before[0]?.ref;
    return isRedrawn && (await this.pageNumbers()) !== numbers;
  }

  /** What tells one page from the next, where their rows do not. */
  private async pageNumbers(): Promise<string> {
    const { tab, deadline } = this.reader;
    return `${tab.page.url()} ${(await retryIfGone(deadline, () => tab.text(deadline))).match(/\d+/g)}`;
  }

  private async takeGrowth(view: Row[]): Promise<boolean> {
    const before = this.reader.collection.view;
    const pairing = pairGrown(before, view);
    if (!pairing) return false;
    if (await this.isVirtual(view))
      throw incomplete(
        `${this.name} adds to a list that draws only the rows in sight. Click it in a "repeat" first.`,
      );
    // A header or a pinned row stays when pages are turned, too.
    this.hasGrown ||= pairing.filter((was) => was !== undefined).length > before.length / 2;
    return this.reader.take(view, pairing);
  }

  private async takePage(view: Row[]): Promise<boolean> {
    const content = contentOf(view);
    const isRepeat = view.length > 0 && content === contentOf(this.reader.collection.view);
    this.repeats = isRepeat ? this.repeats + 1 : 0;
    if (isRepeat ? this.repeats > MAX_REPEATS : this.pages.has(content)) throw this.repeating();
    this.pages.add(content);
    if (!(await this.isVirtual(view))) return this.reader.take(view, []);
    const page = this.reader.throughPage();
    await collectByScrolling(page);
    await this.reader.requests.noteRows(view, page.deadline);
    this.reader.collection.append(page.collection);
    return true;
  }

  /** Rows that the page has drawn again since the look are looked at again. */
  private async isVirtual(view: Row[]): Promise<boolean> {
    const { reader } = this;
    let tries = 0;
    return retryIfGone(reader.deadline, async () => {
      const elements = (tries++ === 0 ? view : await reader.look()).map(({ element }) => element);
      return (await factsAbout(elements, reader.deadline)).isVirtual;
    });
  }

  private repeating(): TaskError {
    return incomplete(
      `${this.name} leads to a page that was read before. Name it so that it is gone on the last page.`,
    );
  }
}

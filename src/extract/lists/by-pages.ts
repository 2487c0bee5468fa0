import type { PageElement } from '../../browser/page/element.js';
import { retryIfGone } from '../../browser/page/errors.js';
import { clickOn } from '../../controls/click.js';
import { TaskError } from '../../core/errors.js';
import { linkKindOf } from '../../core/paging/address.js';
import type { Progress } from '../../core/paging/pager.js';
import { describeTarget, type Target } from '../../core/target.js';
import { quoted } from '../../core/text.js';
import type { StepContext } from '../../steps/context.js';
import { collectByScrolling } from './by-scrolling.js';
import type { Row } from './drawn-rows.js';
import type { ListReader } from './list-reader.js';
import { factsAbout } from './list-reader.js';
import { NextControl } from './next-control.js';
import { byElement, most, pairGrown } from './pairing.js';

/** A site may answer every page number past the last with the last page. */
const MAX_REPEATS = 2;

const contentOf = (rows: Row[]) => JSON.stringify(rows.map(({ values, text }) => [values, text]));
const incomplete = (why: string) => new TaskError('LIST_INCOMPLETE', why);

/** Follows a "next" or "load more" control until it is gone or disabled. */
export class Paginator {
  private readonly name: string;
  private readonly control: NextControl;
  private readonly pages = new Set<string>();
  private repeats = 0;
  private wasLink = false;
  private hasGrown = false;
  private outcome: Progress['next'] = 'missed';

  constructor(
    private readonly reader: ListReader,
    target: Target,
    private readonly context: StepContext,
  ) {
    this.name = quoted(describeTarget(target));
    this.control = new NextControl(reader.tab, target, (note) => context.noteFallback(note));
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
        await this.takeWhole();
      }
      const numbers = this.hasGrown ? '' : await this.pageNumbers();
      if (!(await this.clickNext())) {
        if (clicks === 0)
          this.context.report.note(`${this.name} was missing or disabled, so one page was read.`);
        break;
      }
      foundNothing = !(await this.takeNext(numbers));
    }
    if (reader.hasKeptRows) await this.takeWhole();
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
  private async findNext(): Promise<{ element: PageElement; href?: string } | undefined> {
    const next = await this.control.find(this.reader.deadline, { hasGrown: this.hasGrown });
    if (next && this.outcome === 'missed') this.outcome = 'unused';
    return next?.isDisabled || (this.wasLink && next?.href === undefined) ? undefined : next;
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
      const view = await reader.look({ isWhole: hasWaited });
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
        if (view.length > 0 && mayBeEmpty && (await this.hasRunOut())) {
          await this.takeChanges(view);
          return false;
        }
        if (!(await reader.deadline.poll())) break;
      } else await reader.requests.waitForIdle(reader.deadline);
      hasWaited = true;
    }
    throw incomplete(`${this.name} was clicked, but no new rows came within ${reader.deadline}.`);
  }

  /** A control is also disabled or hidden while it loads, so that alone does not show that nothing is left. */
  private async hasRunOut(): Promise<boolean> {
    const { requests, deadline } = this.reader;
    if (await this.findNext()) return false;
    const { wasAnswered, hasTimer } = await requests.sinceRound(deadline);
    return wasAnswered || (!hasTimer && !(await this.control.find(deadline)));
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

  /** Reads every row again, and takes any that have come since. */
  private async takeWhole(): Promise<void> {
    const view = await this.reader.look({ isWhole: true });
    if (!(await this.takeGrowth(view))) await this.takeChanges(view);
  }

  /** The rows of a list that has grown count as they were last seen. */
  private async takeChanges(view: Row[]): Promise<void> {
    const pairing = byElement(this.reader.collection.view, view);
    if (this.hasGrown && !pairing.includes(undefined)) await this.reader.take(view, pairing);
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

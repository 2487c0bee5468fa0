import type { Frame } from 'playwright';
import type { PageElement } from '../browser/page/element.js';
import { Gone, unlessGone } from '../browser/page/errors.js';
import { callFrame } from '../browser/page/injected-script.js';
import { clickOn } from '../controls/click.js';
import type { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import { POPUP_CLOSE_MS } from '../core/waits/steps.js';
import type { StepContext } from '../steps/context.js';
import { findPopups } from './find.js';

/** Clicks a popup's button, and leaves the page as the steps had it. */
export class PopupClicker {
  /** Where the last action left the focus. */
  lastFrame?: Frame;
  /** Buttons whose click closed nothing. They are not clicked again. */
  private readonly ineffective = new Set<string>();

  /** False if the button could not be reached: another popup may lie over it. */
  async click(
    button: PageElement,
    popup: PageElement | undefined,
    note: string | undefined,
    context: StepContext,
  ): Promise<boolean> {
    const { browser, deadline } = context;
    const { tab } = browser;
    if (this.ineffective.has(button.ref)) return false;
    await context.report.screenshotTaken();
    await button.call(deadline, 'reveal');
    if ((await findPopups(tab, deadline, button)).blocked) return false;
    const before = await popup?.call(deadline, 'shownText');
    this.ineffective.add(button.ref);
    // `dialog: accept` applies only to the step's own click.
    const { acceptsDialog } = browser.tabs;
    browser.tabs.acceptsDialog = false;
    // Requests that closing a banner causes must not count for the last action.
    tab.requests.beginAction({ isInput: false });
    try {
      await clickOn(button, deadline.within(POPUP_CLOSE_MS));
    } catch (error) {
      const isUnreached = error instanceof TaskError && /TARGET_COVERED|ACTION_FAILED/.test(error.code);
      if (!isUnreached && !(error instanceof Gone)) throw error;
      if (error instanceof Gone || error.code === 'TARGET_COVERED') this.ineffective.delete(button.ref);
      return false;
    } finally {
      browser.tabs.acceptsDialog = acceptsDialog;
    }
    if (popup && note) {
      const isGone = await hasLeft(popup, button, before, deadline.within(POPUP_CLOSE_MS));
      if (isGone) this.ineffective.delete(button.ref);
      context.report.note(isGone ? note : `${note} It did not go away.`);
    }
    await tab.settler.afterAction(deadline);
    const frame = this.lastFrame?.page() === tab.page ? this.lastFrame : tab.page.mainFrame();
    await unlessGone(callFrame(frame, deadline, 'restoreFocus'));
    return true;
  }
}

async function hasLeft(
  popup: PageElement,
  button: PageElement,
  before: string | undefined,
  deadline: Deadline,
): Promise<boolean> {
  do {
    const [text, label] = await Promise.all(
      [popup, button].map((each) => unlessGone(each.call(deadline, 'shownText'))),
    );
    if (label === undefined || text?.replace(/\d/g, '') !== before?.replace(/\d/g, '')) return true;
  } while (await deadline.poll());
  return false;
}

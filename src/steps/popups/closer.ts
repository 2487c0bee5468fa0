import { PageElement } from '../../browser/element.js';
import { Gone, unlessGone } from '../../browser/errors.js';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { PopupHandler } from '../../core/spec.js';
import { describeTarget } from '../../core/target.js';
import { quoted } from '../../core/text.js';
import { clickOn } from '../click.js';
import type { StepContext } from '../definition.js';
import { buttonsOf, findPopups, type Popup, type Scene } from './find.js';
import { dueFor } from './handlers.js';
import { interestIn } from './interest.js';
import { kindOf, needsAttention, sharesTopic, wayOut } from './wording.js';

/** How long one click on a popup, and its leaving, may take. */
const CLOSING_MS = 3000;
const MOST_CLICKS = 12;
/** More than this, and it is a form. */
const MOST_FIELDS = 3;

export interface Occasion {
  target?: PageElement;
  /** The step is waiting for something that a popup may be holding back. */
  isStuck?: boolean;
  /** The step's own input is under way, so only what blocks it may be touched. */
  isActing?: boolean;
  /** A key is about to be pressed. */
  needsFocus?: boolean;
}

/** Decides which of a task's popups to close, and closes them. */
export class Closer {
  /** The name of the last action, unless a page has been opened afresh since. */
  lastAction?: string;
  private readonly workedIn = new Set<string>();
  /** By layer and text: the action that each popup first showed after. */
  private readonly causes = new Map<string, string | undefined>();
  /** Buttons whose click closed nothing. They are not clicked again. */
  private readonly spent = new Set<string>();

  /** Closes what may be closed. Gives what is left, and whether anything went. */
  async sweep(context: StepContext, occasion: Occasion): Promise<Scene & { hasClosed: boolean }> {
    const { visit, deadline } = context;
    for (let clicks = 0; ; clicks++) {
      const scene = await findPopups(visit.tab, deadline, occasion.target, occasion.needsFocus);
      for (const { ref, holdsTarget } of scene.popups) if (holdsTarget) this.workedIn.add(ref);
      const mayClose = clicks < MOST_CLICKS && (scene.blocked || !occasion.isActing);
      if (!mayClose || !(await this.closeOne(scene, context, occasion)))
        return { ...scene, hasClosed: clicks > 0 };
    }
  }

  private async closeOne({ popups }: Scene, context: StepContext, occasion: Occasion): Promise<boolean> {
    const { popups: handlers = [] } = context.spec;
    if (handlers === 'off') return false;
    for (const handler of handlers) if (await this.handle(handler, context, occasion)) return true;
    for (const popup of popups.toSorted((a, b) => Number(b.isModal) - Number(a.isModal))) {
      if (await unlessGone(this.turnDown(popup, context, occasion))) return true;
    }
    return false;
  }

  private async handle(handler: PopupHandler, context: StepContext, { target }: Occasion): Promise<boolean> {
    const { sign, button } = (await dueFor(handler, context, target)) ?? {};
    if (!sign || !button) return false;
    const [name, label] = [handler.when, handler.click].map((each) =>
      quoted(context.scope.label(describeTarget(each)), 60),
    );
    return this.click(button, sign, `Closed the popup ${name} with ${label}.`, context);
  }

  private async turnDown(popup: Popup, context: StepContext, occasion: Occasion): Promise<boolean> {
    const { text, hints, ref, isModal } = popup;
    const isInWay = popup.covers || (occasion.needsFocus === true && popup.hasFocus);
    const kind = kindOf(text, hints);
    if (this.workedIn.has(ref) || (kind === 'notice' && !isInWay)) return false;

    const key = `${ref} ${text.replace(/\d/g, '')}`;
    if (!this.causes.has(key)) this.causes.set(key, this.lastAction);
    const cause = this.causes.get(key);
    if (needsAttention(text, kind, cause !== undefined)) return false;
    if (cause !== undefined && (kind === 'notice' || sharesTopic(cause, text, kind))) return false;

    const isDue = isInWay || (isModal && (cause === undefined || occasion.isStuck));
    if (!isDue && kind !== 'cookie banner') return false;
    const buttons = await buttonsOf(popup, context.deadline);
    const way = wayOut(buttons, kind, text);
    const fields = buttons.filter((each) => each.kind === 'field').length;
    if (!way || fields > (kind === 'notice' ? 0 : MOST_FIELDS)) return false;
    if (!isDue && way.does !== 'refuses') return false;
    const interest = await interestIn(popup, kind, context);
    if (interest === 'judges' || (interest === 'uses' && !popup.covers && !(isInWay && kind === 'promotion')))
      return false;

    const { element, names } = way.button;
    if (way.does === 'prepares') return this.click(element, undefined, undefined, context);
    const verb = way.does === 'refuses' ? 'Refused' : 'Closed';
    const note = `${verb} the ${kind}${text ? ` ${quoted(text, 60)}` : ''} with ${quoted(names[0] ?? '×', 40)}.`;
    return this.click(element, popup.element, note, context);
  }

  /** False if the button could not be reached: another popup may lie over it. */
  private async click(
    button: PageElement,
    popup: PageElement | undefined,
    note: string | undefined,
    context: StepContext,
  ): Promise<boolean> {
    const { visit, deadline } = context;
    const { tab } = visit;
    if (this.spent.has(button.ref)) return false;
    await button.call(deadline, 'reveal');
    if ((await findPopups(tab, deadline, button)).blocked) return false;
    const before = await popup?.call(deadline, 'shownText');
    this.spent.add(button.ref);
    // The step's leave to confirm a dialog is for its own click.
    const { acceptsDialog } = visit.tabs;
    visit.tabs.acceptsDialog = false;
    try {
      await clickOn(button, deadline.within(CLOSING_MS));
    } catch (error) {
      const isUnreached = error instanceof TaskError && /TARGET_COVERED|ACTION_FAILED/.test(error.code);
      if (!isUnreached && !(error instanceof Gone)) throw error;
      if (error instanceof Gone || error.code === 'TARGET_COVERED') this.spent.delete(button.ref);
      return false;
    } finally {
      visit.tabs.acceptsDialog = acceptsDialog;
    }
    if (popup && note && (await hasLeft(popup, button, before, deadline.within(CLOSING_MS)))) {
      this.spent.delete(button.ref);
      context.note(note);
    }
    await tab.settler.afterAction(deadline);
    const focus = await unlessGone(tab.call(deadline, 'lastFocus'));
    if (focus) await unlessGone(new PageElement(tab.page.mainFrame(), focus).call(deadline, 'focus'));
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

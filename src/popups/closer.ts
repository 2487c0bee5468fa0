import type { PageElement } from '../browser/page/element.js';
import { Gone, unlessGone } from '../browser/page/errors.js';
import type { PopupHandler } from '../core/spec.js';
import { describeTarget } from '../core/target.js';
import { quoted } from '../core/text.js';
import type { StepContext } from '../steps/context.js';
import { Clicker } from './clicker.js';
import { buttonsOf, findPopups, type Popup, type Scene } from './find.js';
import { dueFor } from './handlers.js';
import { interestIn, isAlsoOnPage } from './spec-interest.js';
import { kindOf, needsAttention, sharesTopic, wayOut } from './wording.js';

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
  readonly clicker = new Clicker();
  private readonly workedIn = new Set<string>();
  /** By layer and text: the action that each popup first showed after. */
  private readonly causes = new Map<string, string | undefined>();

  /** Closes what may be closed. Gives what is left, and whether anything went. */
  async sweep(context: StepContext, occasion: Occasion): Promise<Scene & { hasClosed: boolean }> {
    const { browser, deadline } = context;
    for (let clicks = 0; ; clicks++) {
      const scene = await findPopups(browser.tab, deadline, occasion.target, occasion.needsFocus);
      for (const popup of scene.popups.filter(
        ({ holdsTarget, ref }) => holdsTarget && !this.workedIn.has(ref),
      )) {
        if (await this.closeDecoy(popup, context, occasion)) throw new Gone();
        this.workedIn.add(popup.ref);
      }
      const mayClose = clicks < MOST_CLICKS && (scene.blocked || !occasion.isActing);
      if (!mayClose || !(await this.closeOne(scene, context, occasion)))
        return { ...scene, hasClosed: clicks > 0 };
    }
  }

  /** A newsletter's "Email" is found before the page's own, which is the one that is meant. */
  private async closeDecoy(layer: Popup, context: StepContext, { target }: Occasion): Promise<boolean> {
    const { spec, deadline } = context;
    if (spec.popups === 'off' || !layer.isModal) return false;
    const popup = { ...layer, text: (await layer.element.call(deadline, 'shownText')) ?? '' };
    if (kindOf(popup.text, popup.hints) !== 'promotion' || !(await isAlsoOnPage(popup, context)))
      return false;
    const aimedAt = (await buttonsOf(popup, deadline)).filter(({ ref }) => ref === target?.ref);
    return !wayOut(aimedAt, 'promotion', popup.text) && this.turnDown(popup, context, { isStuck: true });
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
    return this.clicker.click(button, sign, `Closed the popup ${name} with ${label}.`, context);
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
    if (way.does === 'prepares') return this.clicker.click(element, undefined, undefined, context);
    const verb = way.does === 'refuses' ? 'Refused' : 'Closed';
    const note = `${verb} the ${kind}${text ? ` ${quoted(text, 60)}` : ''} with ${quoted(names[0] ?? '×', 40)}.`;
    return this.clicker.click(element, popup.element, note, context);
  }
}

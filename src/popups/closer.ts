import type { PageElement } from '../browser/page/element.js';
import { Gone, unlessGone } from '../browser/page/errors.js';
import type { CheckContext } from '../checks/definition.js';
import type { PopupHandler } from '../core/spec.js';
import { describeTarget } from '../core/target.js';
import { quoted } from '../core/text.js';
import { renderTarget } from '../core/values/render.js';
import { findNow } from '../locate/find-element.js';
import type { StepContext } from '../steps/context.js';
import { PopupClicker } from './clicker.js';
import { buttonsOf, findPopups, type Popup, type PopupScan, partsOf } from './find.js';
import { interestIn, isAlsoOnPage } from './spec-interest.js';
import { dismissButton, kindOf, needsAttention, sharesTopic } from './wording.js';

const MAX_CLICKS = 12;
/** More than this, and it is a form. */
const MAX_FIELDS = 3;

export interface Situation {
  target?: PageElement;
  /** The step is waiting for something that a popup may be holding back. */
  isStuck?: boolean;
  /** The step's own input is under way, so only what blocks it may be touched. */
  isActing?: boolean;
  /** A key is about to be pressed. */
  needsFocus?: boolean;
}

/** Decides which of a task's popups to close, and closes them. */
export class PopupCloser {
  /** The name of the last action, unless a page has been opened since. */
  lastAction?: string;
  readonly clicker = new PopupClicker();
  private readonly workedIn = new Set<string>();
  /** By layer and text: the action that each popup first showed after. */
  private readonly causes = new Map<string, string | undefined>();

  /** Closes what may be closed. Returns what is left, and whether anything was closed. */
  async closeAll(context: StepContext, situation: Situation): Promise<PopupScan & { hasClosed: boolean }> {
    const { browser, deadline } = context;
    for (let clicks = 0; ; clicks++) {
      const scan = await findPopups(browser.tab, deadline, situation.target, situation.needsFocus);
      const entered = scan.popups.filter(({ holdsTarget, ref }) => holdsTarget && !this.workedIn.has(ref));
      for (const popup of entered) {
        if (await this.closeIfWrongMatch(popup, context, situation)) throw new Gone();
        this.workedIn.add(popup.ref);
      }
      const mayClose = clicks < MAX_CLICKS && (scan.blocked || !situation.isActing);
      if (!mayClose || !(await this.closeOne(scan, context, situation)))
        return { ...scan, hasClosed: clicks > 0 };
    }
  }

  /** The target may match a newsletter's "Email" field when the page's own field is meant. */
  private async closeIfWrongMatch(
    layer: Popup,
    context: StepContext,
    { target }: Situation,
  ): Promise<boolean> {
    const { spec, deadline } = context;
    if (spec.popups === 'off' || !layer.isModal) return false;
    const popup = { ...layer, text: (await layer.element.call(deadline, 'shownText')) ?? '' };
    if (kindOf(popup.text, popup.hints) !== 'promotion' || !(await isAlsoOnPage(popup, context)))
      return false;
    const targeted = (await buttonsOf(popup, deadline)).filter(({ ref }) => ref === target?.ref);
    return (
      !dismissButton(targeted, 'promotion', popup.text) && this.dismiss(popup, context, { isStuck: true })
    );
  }

  private async closeOne(
    { popups }: PopupScan,
    context: StepContext,
    situation: Situation,
  ): Promise<boolean> {
    const { popups: handlers = [] } = context.spec;
    if (handlers === 'off') return false;
    for (const handler of handlers) if (await this.handle(handler, context, situation)) return true;
    for (const popup of popups.toSorted((a, b) => Number(b.isModal) - Number(a.isModal))) {
      if (await unlessGone(this.dismiss(popup, context, situation))) return true;
    }
    return false;
  }

  private async handle(handler: PopupHandler, context: StepContext, { target }: Situation): Promise<boolean> {
    const { popup, button } = (await matchHandler(handler, context, target)) ?? {};
    if (!popup || !button) return false;
    const [name, label] = [handler.when, handler.click].map((each) =>
      quoted(context.scope.label(describeTarget(each)), 60),
    );
    return this.clicker.click(button, popup, `Closed the popup ${name} with ${label}.`, context);
  }

  private async dismiss(popup: Popup, context: StepContext, situation: Situation): Promise<boolean> {
    const { text, hints, ref, isModal } = popup;
    const isInWay = popup.covers || (situation.needsFocus === true && popup.hasFocus);
    const kind = kindOf(text, hints);
    if (this.workedIn.has(ref) || (kind === 'notice' && !isInWay)) return false;

    const key = `${ref} ${text.replace(/\d/g, '')}`;
    if (!this.causes.has(key)) this.causes.set(key, this.lastAction);
    const cause = this.causes.get(key);
    if (needsAttention(text, kind, cause !== undefined)) return false;
    if (cause !== undefined && (kind === 'notice' || sharesTopic(cause, text, kind))) return false;

    const isDue = isInWay || (isModal && (cause === undefined || situation.isStuck));
    if (!isDue && kind !== 'cookie banner') return false;
    const buttons = await buttonsOf(popup, context.deadline);
    const way = dismissButton(buttons, kind, text);
    const fields = buttons.filter((each) => each.kind === 'field').length;
    if (!way || fields > (kind === 'notice' ? 0 : MAX_FIELDS)) return false;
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

/** For one of the spec's own `popups`: the popup and the button to click, if it is showing and `target` is not in it. */
async function matchHandler(
  handler: PopupHandler,
  { browser: { tab }, scope, deadline }: CheckContext,
  target?: PageElement,
): Promise<{ popup: PageElement; button?: PageElement } | undefined> {
  const when = renderTarget(handler.when, scope);
  const { found } = await findNow({ tab, target: when, intent: 'read', deadline, many: true });
  if (!found) return undefined;
  const [popup] = found.elements;
  const click = renderTarget(handler.click, scope);
  // A "Close" in the popup comes before one elsewhere on the page.
  const chain = [...click.map((entry) => ({ ...entry, within: entry.within ?? when })), ...click];
  const button = (await findNow({ tab, target: chain, intent: 'click', deadline })).found?.elements[0];
  if (!target) return { popup, button };
  const isButton = button?.frame === target.frame && button.ref === target.ref;
  const [isInside] = await partsOf({ element: popup, frames: [] }, [target], deadline);
  return { popup, button: isButton || isInside ? undefined : button };
}

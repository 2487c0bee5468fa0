// Keeps popups out of a step's way, before it acts and while it waits.

import type { PageElement } from '../browser/page/element.js';
import { Gone, unlessGone } from '../browser/page/errors.js';
import { raced, TIMED_OUT } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { Phase } from '../core/results.js';
import { quoted } from '../core/text.js';
import { POPUP_FADE_MS, POPUP_POLL_MS } from '../core/waits/steps.js';
import type { PageContext, StepContext } from '../steps/context.js';
import { stepsIn } from '../steps/spec-parts.js';
import { AdTabs } from './ad-tabs.js';
import { PopupCloser, type Situation } from './closer.js';
import { findPopups } from './find.js';

export class PopupWatch {
  private readonly closer = new PopupCloser();
  private readonly adTabs: AdTabs;
  /** The element of the step whose input is under way. */
  private actingOn?: PageElement;

  constructor({ browser, spec, task }: StepContext) {
    this.adTabs = new AdTabs(
      stepsIn([spec.steps, spec.cleanup]).some(({ verb }) => task.verbs.get(verb)?.switchesTabs),
    );
    browser.tabs.onOpen = (tab, opener) => this.adTabs.add(tab, opener, this.closer.lastAction !== undefined);
  }

  /** Just before an action named `name`. Throws if the target stays inert: input would go elsewhere. */
  async beforeAction(context: StepContext, name: string, target?: PageElement): Promise<void> {
    const { verb, deadline } = context;
    this.actingOn = undefined;
    const needsFocus = verb.needsFocus === true;
    if (target || needsFocus) {
      await this.adTabs.close(context, { hasMovedOn: true });
      const fading = deadline.within(POPUP_FADE_MS);
      for (;;) {
        const { blocked, isMoving, popups } = await this.closer.closeAll(context, { target, needsFocus });
        const isArriving = isMoving && (blocked || (needsFocus && popups.some(({ hasFocus }) => hasFocus)));
        if (blocked === 'inert' && target) {
          if (await deadline.poll()) continue;
          const what = await target.call(deadline, 'describe');
          throw new TaskError('TARGET_COVERED', `Could not use ${what}: the page has made it inert.`);
        }
        if (!isArriving || !(await fading.poll())) break;
      }
    }
    this.actingOn = target;
    if (target) this.closer.clicker.lastFrame = target.frame;
    this.closer.lastAction = verb.navigates ? undefined : name;
  }

  /** Before a model is shown the page, so that it plans no step for a random popup. */
  async beforeReading(context: StepContext): Promise<void> {
    await this.look(context, {});
  }

  /** Performs a phase of a step, and looks for popups whenever it takes a while. */
  async during<T>(context: StepContext, phase: Phase, work: () => Promise<T>): Promise<T> {
    const { verb } = context;
    this.actingOn = undefined;
    if (phase === 'act' && verb.readsPage) {
      await this.adTabs.close(context, { hasMovedOn: false });
      await this.look(context, {});
    }
    const waits =
      phase === 'locate' || (phase === 'verify' && !!context.step.expect) || (phase === 'act' && verb.waits);
    const working = work();
    try {
      let pause = POPUP_POLL_MS;
      while ((await raced(working, pause, context.deadline.signal)) === TIMED_OUT) {
        const began = performance.now();
        if (waits) await this.look(context, { isStuck: true });
        else if (this.actingOn) await this.look(context, { target: this.actingOn, isActing: true });
        // A look at a large page is slow, and must not take the step's own time.
        pause = Math.min(Math.max(POPUP_POLL_MS, 8 * (performance.now() - began)), 4 * POPUP_POLL_MS);
      }
      return await working;
    } catch (error) {
      if (!(error instanceof TaskError)) throw error;
      // A newsletter has an "Email" field too.
      const isMiss = phase === 'locate' && /TARGET_(AMBIGUOUS|NOT_FOUND)/.test(error.code);
      if (isMiss && (await this.look(context, { isStuck: true }))) return work();
      throw error.code === 'TARGET_COVERED' ? await withDialogText(error, context) : error;
    }
  }

  /** True if it closed one. Page errors are ignored here: the step gets them too, and reports them. */
  private async look(context: StepContext, situation: Situation): Promise<boolean> {
    const { navigation } = context.browser.tab;
    if (context.spec.popups === 'off' || !context.browser.hasPage || navigation.pending) return false;
    try {
      return (await this.closer.closeAll(context, situation)).hasClosed;
    } catch (error) {
      const isTemporary =
        error instanceof TaskError && /UNREACHABLE|BROWSER_ERROR|NOT_SETTLED|BAD_VALUE/.test(error.code);
      if (isTemporary || error instanceof Gone) return false;
      throw error;
    }
  }
}

/** What covers a target is often a bare backdrop. The dialog on it says more. */
async function withDialogText(error: TaskError, { browser, deadline }: PageContext): Promise<TaskError> {
  const scan = await unlessGone(findPopups(browser.tab, deadline));
  const dialog = scan?.popups.find(({ isModal, text }) => isModal && text !== '');
  const showing = dialog ? ` The page is showing ${quoted(dialog.text, 160)}.` : '';
  const advice = 'To have a popup closed, add a step for it, or name it under "popups".';
  return new TaskError(error.code, `${error.message}${showing} ${advice}`, error.details);
}

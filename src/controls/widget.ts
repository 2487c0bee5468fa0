import { PageElement } from '../browser/page/element.js';
import { unlessGone } from '../browser/page/errors.js';
import { type CallResult, callFrame, unlessFrozen } from '../browser/page/injected-script.js';
import { TaskError } from '../core/errors.js';
import type { PageApi } from '../injected/api.js';
import type { Ref } from '../injected/refs.js';
import type { ControlContext } from '../steps/context.js';
import { clickOn } from './click.js';

export function notKept(what: string, expected: string, actual: string, advice?: string): TaskError {
  const message = `The ${what} did not keep ${expected}: it holds ${actual}.`;
  return new TaskError('ACTION_FAILED', advice ? `${message} ${advice}` : message, { expected, actual });
}

/** A control that opens something: a list or a calendar. It never throws `Gone` once it is watched. */
export class Widget {
  private constructor(readonly context: ControlContext) {}

  static async watch(context: ControlContext): Promise<Widget> {
    await context.element.call(context.deadline, 'watchControl');
    return new Widget(context);
  }

  /** Undefined once the page has gone. */
  ask<K extends keyof PageApi>(name: K, ...args: Parameters<PageApi[K]>): Promise<CallResult<K> | undefined> {
    return unlessGone(callFrame(this.context.element.frame, this.context.deadline, name, ...args));
  }

  part(ref: Ref): PageElement {
    return new PageElement(this.context.element.frame, ref);
  }

  /** False if the part was gone before it could be clicked. */
  async click(ref: Ref | undefined): Promise<boolean> {
    return (
      ref !== undefined &&
      (await unlessGone(clickOn(this.part(ref), this.context.deadline).then(() => true))) === true
    );
  }

  async open(): Promise<void> {
    await this.click(await this.ask('opener'));
    await this.settle();
  }

  settle(): Promise<void> {
    return this.context.browser.tab.settler.afterAction(this.context.deadline);
  }

  /** Leaves nothing open to cover the next step's target. */
  async close(isOpen: () => Promise<boolean>): Promise<void> {
    const { browser, deadline } = this.context;
    const leave = () => this.ask('leaveControl');
    const pressEscape = () => unlessGone(unlessFrozen(browser.tab.page.keyboard.press('Escape'), deadline));
    const toggle = async () => {
      const opener = await this.ask('opener');
      return opener && !(await this.ask('obstacle', opener))?.covered && this.click(opener);
    };
    // Escape may close a dialog too, with all that was typed in it.
    const ways = (await this.ask('isInDialog')) ? [leave, toggle, pressEscape] : [pressEscape, leave, toggle];
    for (const way of ways) {
      if (!(await isOpen())) return;
      await way();
      await this.settle();
    }
  }
}

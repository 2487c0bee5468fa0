import { PageElement } from '../../browser/element.js';
import { unlessGone } from '../../browser/errors.js';
import type { PageApi } from '../../browser/page/api.js';
import type { Ref } from '../../browser/page/refs.js';
import { type Answer, answered, callFrame } from '../../browser/runtime.js';
import { TaskError } from '../../core/errors.js';
import type { StepContext } from '../definition.js';
import { clickOn } from './click.js';

/** Throws unless the page, now settled, shows that the step took. */
export type ReadBack = () => Promise<void>;

export function notKept(what: string, expected: string, actual: string): TaskError {
  return new TaskError('ACTION_FAILED', `The ${what} did not keep ${expected}: it holds ${actual}.`, {
    expected,
    actual,
  });
}

/** A control that opens something: a list or a calendar. It never throws `Gone` once it is watched. */
export class Widget {
  private constructor(readonly context: StepContext) {}

  static async watch(context: StepContext): Promise<Widget> {
    await context.element.call(context.deadline, 'watchControl');
    return new Widget(context);
  }

  /** Undefined once the page has gone. */
  ask<K extends keyof PageApi>(name: K, ...args: Parameters<PageApi[K]>): Promise<Answer<K> | undefined> {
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
    return this.context.visit.tab.settler.afterAction(this.context.deadline);
  }

  /** Leaves nothing open to cover the next step's target. */
  async close(isOpen: () => Promise<boolean>): Promise<void> {
    const { visit, deadline } = this.context;
    const leave = () => this.ask('leaveControl');
    const pressEscape = () => unlessGone(answered(visit.tab.page.keyboard.press('Escape'), deadline));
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

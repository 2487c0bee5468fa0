import type { PageElement } from '../browser/page/element.js';
import { unlessGone } from '../browser/page/errors.js';
import type { CheckContext } from '../checks/definition.js';
import { clickOn } from '../controls/click.js';
import { TaskError } from '../core/errors.js';
import { optional, required, text } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { renderCss } from '../core/values/render.js';
import type { Template } from '../core/values/template.js';
import type { StepContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { defineStep } from '../steps/definition.js';

const state = optional(text, 'For a custom toggle: a CSS selector that matches it when it is on.');

function stateOf(element: PageElement, selector: Template | undefined, { scope, deadline }: CheckContext) {
  return element.call(deadline, 'toggleState', selector && renderCss(selector, scope));
}

async function setToggle(
  on: boolean,
  selector: Template | undefined,
  context: StepContext,
): Promise<ReadBack> {
  const { element, deadline } = context;
  const current = await stateOf(element, selector, context);
  if (current === undefined) {
    throw new TaskError(
      'CHECK_ERROR',
      `Cannot tell whether ${await element.call(deadline, 'describe')} is on, so it was not clicked. Add "state" with a selector that fits it when it is on, such as .selected.`,
    );
  }
  if (current === on) context.report.noteUnchanged();
  else await clickOn(element, deadline);
  return () => requireState(on, selector, context);
}

async function requireState(
  on: boolean,
  selector: Template | undefined,
  context: StepContext,
): Promise<void> {
  // Usually the toggle is still there, and one call says so.
  if ((await unlessGone(stateOf(context.element, selector, context))) === on) return;
  do {
    const element = await context.elementNow();
    // A toggle may leave the page by being switched, as a finished to-do does.
    if (!element || (await unlessGone(stateOf(element, selector, context))) === on) return;
  } while (await context.deadline.poll());
  const [expected, actual] = on ? ['on', 'off'] : ['off', 'on'];
  throw new TaskError('ACTION_FAILED', `The toggle was clicked, but is still ${actual}.`, {
    expected,
    actual,
  });
}

export const check = defineStep({
  key: 'check',
  example: 'check: Remember me',
  fields: {
    check: required(target, 'Turn a checkbox, radio button or switch on, unless it is on already.'),
    state,
  },
  effect: 'acts',
  allowsPageReuse: true,
  label: (args) => `check ${describeTarget(args.check)}`,
  target: (args) => ({ target: args.check, intent: 'toggle' }),
  act: (args, context) => setToggle(true, args.state, context),
  plan: {
    help: 'turn it on',
    rank: 4,
    intent: 'toggle',
    verbFor: ({ use }) => (use === 'toggle' ? 'check' : 'click'),
    args: (check) => ({ check }),
  },
});

export const uncheck = defineStep({
  key: 'uncheck',
  example: 'uncheck: Send me offers',
  fields: { uncheck: required(target, 'Turn a checkbox or switch off, unless it is off already.'), state },
  effect: 'acts',
  allowsPageReuse: true,
  label: (args) => `uncheck ${describeTarget(args.uncheck)}`,
  target: (args) => ({ target: args.uncheck, intent: 'toggle' }),
  act: (args, context) => setToggle(false, args.state, context),
  plan: {
    help: 'turn it off',
    rank: 5,
    intent: 'toggle',
    verbFor: ({ use }) => (use === 'toggle' ? 'uncheck' : 'click'),
    args: (uncheck) => ({ uncheck }),
  },
});

import { PageElement } from '../browser/page/element.js';
import { unlessFrozen } from '../browser/page/injected-script.js';
import { clickOn } from '../controls/click.js';
import { choice, flag, integer, object, oneOrMore, optional, required } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { defineStep } from '../steps/definition.js';

export const click = defineStep({
  key: 'click',
  example: 'click: Sign in',
  fields: {
    click: required(target, 'Click a target.'),
    double: optional(flag, 'Double-click.'),
    button: optional(choice(['left', 'right', 'middle']), 'Which mouse button.'),
    position: optional(
      object({ x: integer(0), y: integer(0) }),
      "Where to click on a canvas or a map, as `{ x, y }` in pixels from the target's top left corner.",
    ),
    modifiers: optional(
      oneOrMore(choice(['Shift', 'Control', 'Alt', 'Meta', 'ControlOrMeta'])),
      'Keys to hold down during the click.',
    ),
  },
  effect: 'submits',
  allowsPageReuse: true,
  label: (args) => `click ${describeTarget(args.click)}`,
  target: (args) => ({ target: args.click, intent: 'click' }),
  async act(args, { element, deadline, browser }) {
    if (args.button === 'middle' || args.modifiers) browser.tabs.expectTab();
    const aimed = args.position ? new PageElement(element.frame, element.ref, args.position) : element;
    const { keyboard } = browser.tab.page;
    const held = args.modifiers ?? [];
    try {
      for (const key of held) await unlessFrozen(keyboard.down(key), deadline);
      await clickOn(aimed, deadline, { button: args.button, clickCount: args.double ? 2 : 1 });
    } finally {
      // The click may have closed its tab.
      for (const key of held) await unlessFrozen(keyboard.up(key), deadline).catch(() => {});
    }
  },
  plan: {
    help: 'click it',
    variants: { 'double-click': 'click it twice, to open or edit it' },
    rank: 1,
    intent: 'click',
    verbFor({ use, state, role }) {
      if (use !== 'toggle') return 'click';
      return /^on\b/.test(state) && role !== 'radio' ? 'uncheck' : 'check';
    },
    args: (click, _, { as }) => ({ click, double: as ? true : undefined }),
  },
});

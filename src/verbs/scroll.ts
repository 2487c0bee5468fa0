import { required } from '../core/shape.js';
import { describeTarget, readTarget, type Target, target } from '../core/target.js';
import { defineStep } from '../steps/definition.js';

function endNamedBy([first, ...rest]: Target): 'top' | 'bottom' | undefined {
  const word = first?.by === 'words' && rest.length === 0 ? first.value : undefined;
  return word === 'top' || word === 'bottom' ? word : undefined;
}

export const scroll = defineStep({
  key: 'scroll',
  example: 'scroll: bottom',
  fields: { scroll: required(target, 'Scroll to the `top` or `bottom` of the page, or to a target.') },
  effect: 'acts',
  isReadOnly: true,
  allowsPageReuse: true,
  label: (args) => `scroll ${describeTarget(args.scroll)}`,
  target: (args) => (endNamedBy(args.scroll) ? undefined : { target: args.scroll, intent: 'hover' }),
  async act(args, context) {
    const end = endNamedBy(args.scroll);
    if (end) await context.browser.tab.call(context.deadline, 'scrollToEnd', end);
    else await context.element.call(context.deadline, 'reveal');
  },
  plan: {
    help: 'scroll to the end, to load more',
    rank: 8,
    args: () => ({ scroll: readTarget(['bottom']) }),
  },
});

import { required } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { defineStep } from '../steps/definition.js';

export const hover = defineStep({
  key: 'hover',
  example: 'hover: Account',
  fields: { hover: required(target, 'Move the mouse over a target.') },
  effect: 'acts',
  allowsPageReuse: true,
  isReadOnly: true,
  label: (args) => `hover ${describeTarget(args.hover)}`,
  target: (args) => ({ target: args.hover, intent: 'hover' }),
  act: (_args, { element, deadline }) =>
    element.input('hover over', deadline, (handle, options) =>
      handle.hover({ ...options, position: element.point }),
    ),
  plan: { help: 'point at it, to open a menu', rank: 7, intent: 'hover', args: (hover) => ({ hover }) },
});

import { required } from '../../core/shape.js';
import { describeTarget, target } from '../../core/target.js';
import { defineStep } from '../definition.js';

export const hover = defineStep({
  key: 'hover',
  example: 'hover: Account',
  fields: { hover: required(target, 'Move the mouse over a target.') },
  effect: 'acts',
  harmless: true,
  label: (args) => `hover ${describeTarget(args.hover)}`,
  aim: (args) => ({ target: args.hover, intent: 'hover' }),
  act: (_args, { element, deadline }) =>
    element.input('hover over', deadline, (handle, options) =>
      handle.hover({ ...options, position: element.point }),
    ),
});

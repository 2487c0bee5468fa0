import { required, text } from '../../core/shape.js';
import { defineStep } from '../definition.js';

export const screenshot = defineStep({
  key: 'screenshot',
  example: 'screenshot: The filled form',
  fields: {
    screenshot: required(
      text,
      'Put a screenshot in the report under this label, whatever `--screenshots` says.',
    ),
  },
  effect: 'none',
  harmless: true,
  label: (args) => `screenshot ${args.screenshot}`,
  act: (_args, context) => context.shoot(),
});

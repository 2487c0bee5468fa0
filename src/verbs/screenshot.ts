import { required, text } from '../core/shape.js';
import { defineStep } from '../steps/definition.js';

export const screenshot = defineStep({
  key: 'screenshot',
  example: 'screenshot: The filled form',
  fields: {
    screenshot: required(
      text,
      'Put a screenshot in the report under this label, even with `--screenshots off`.',
    ),
  },
  effect: 'none',
  isReadOnly: true,
  allowsPageReuse: true,
  readsPage: true,
  waits: true,
  // The service has an operation of this name, which gives the image back.
  hasOperation: false,
  label: (args) => `screenshot ${args.screenshot}`,
  act: (_args, context) => context.report.screenshot(),
});
